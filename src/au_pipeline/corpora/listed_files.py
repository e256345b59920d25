"""The files that a table's cells name, found on disk."""

import os
import posixpath
import stat
import unicodedata
from collections.abc import Hashable
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.corpora.cell_text import EMPTY
from au_pipeline.corpora.landmark_files import LANDMARK_SUFFIXES
from au_pipeline.corpora.sheet import CellError, Sheet, quoted
from au_pipeline.media.kinds import is_picture, is_video

ARCHIVE_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip")

# Paths are plain strings here: pathlib would take seconds over a table of 150,000 stills.


def find_media(sheet: Sheet, column: int) -> pd.DataFrame:
    """``video``, ``file`` and ``is_video`` for each row. A file with several names gets one of them."""
    folder = _folder_of(sheet)
    video_by_suffix: dict[str, bool] = {}

    def read_name(cell: str) -> str:
        if not cell:
            raise CellError("the cell is empty. Name the video or picture on every row.")
        name = _normalise(cell, folder)
        if (suffix := _suffix(name)) not in video_by_suffix:
            if not (is_video(name) or is_picture(name)):
                raise CellError(
                    f"{quoted(cell)} is neither a video nor a picture. "
                    "Give a file's name with its ending, such as .mp4 or .jpg, or remove the row."
                )
            video_by_suffix[suffix] = is_video(name)
        return name

    names, files = _locate(sheet, column, sheet.parse(column, read_name), folder)
    codes, distinct = pd.factorize(names)
    videos = np.array([video_by_suffix[_suffix(name)] for name in distinct])
    return pd.DataFrame({"video": names, "file": files, "is_video": videos[codes]})


def find_landmarks(sheet: Sheet, column: int) -> np.ndarray:
    """Each row's landmark file as an absolute path, or "" where it has none."""
    folder = _folder_of(sheet)

    def read_name(cell: str) -> str:
        if cell.lower() in EMPTY:
            return ""
        if _suffix(cell).lower() not in LANDMARK_SUFFIXES:
            raise CellError(
                f"{quoted(cell)} is not a landmark file. Name a .pts or .npy file, or set the column aside with the "
                "parameter corpus.use_landmarks=false."
            )
        return _normalise(cell, folder)

    files = sheet.parse(column, read_name)
    given = files != ""
    files[given] = _locate(sheet.where(given), column, files[given], folder)[1]
    return files


def _folder_of(sheet: Sheet) -> str:
    # The table itself is not resolved: under DVC it may be a link into the cache.
    return sheet.path.parent.resolve().as_posix().rstrip("/") + "/"


def _normalise(cell: str, folder: str) -> str:
    name = posixpath.normpath(cell.replace("\\", "/")).removeprefix(folder)
    if name.isascii():
        return name
    # macOS writes an accent as a separate character, and other systems do not.
    forms = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    return next((form for form in forms if _identity(_absolute(form, folder))), name)


def _absolute(name: str, folder: str) -> str:
    return os.path.normpath(os.path.join(folder, name))  # noqa: PTH118


def _suffix(name: str) -> str:
    return name[name.rfind(".") :]


def _locate(sheet: Sheet, column: int, names: np.ndarray, folder: str) -> tuple[np.ndarray, np.ndarray]:
    """Each row's name and absolute path. Links and other spellings take the name that sorts first."""
    codes, distinct = pd.factorize(names)
    paths = [_absolute(name, folder) for name in distinct]
    identities = [_identity(path) for path in paths]
    missing = np.array([identity is None for identity in identities], dtype=bool)
    if missing.any():
        message = (
            f"{quoted(distinct[missing.argmax()])} does not exist or is not a file "
            f"({missing.sum():,} of {len(missing):,} listed files missing). {_missing_remedy(Path(folder))}"
        )
        raise sheet.error(missing[codes], column, message)

    first_of: dict[Hashable, int] = {}
    chosen = np.empty(len(distinct), dtype=np.intp)
    for index in sorted(range(len(distinct)), key=distinct.__getitem__):
        chosen[index] = first_of.setdefault(identities[index], index)
    return distinct[chosen[codes]], np.array(paths, dtype=object)[chosen[codes]]


def _identity(path: str) -> Hashable | None:
    """What all names of one file share, or None if there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, UnicodeEncodeError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def _missing_remedy(folder: Path) -> str:
    archives = sorted(path.name for path in folder.glob("*") if path.name.lower().endswith(ARCHIVE_SUFFIXES))
    if archives:
        return f"If the files are in {archives[0]}, unpack it beside the table; otherwise correct the paths."
    return f"Correct the paths, which start from the table's folder, {folder}."
