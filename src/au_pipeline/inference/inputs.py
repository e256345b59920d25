"""From the paths that a user names to the files to read."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from au_pipeline.errors import UserError
from au_pipeline.media.kinds import is_picture, is_video

# Ends the name of a folder of thumbnails, which a later run is not to take for inputs.
THUMBNAILS_SUFFIX = ".faces"


def media_files(inputs: Iterable[Path]) -> list[Path]:
    """The named files, and the videos and pictures anywhere under the named folders, each once."""
    files: dict[Path, Path] = {}
    for path in inputs:
        if not os.path.lexists(path):
            raise UserError(f"{path} does not exist. Give the path of a local video, picture or folder.")
        found = list(_media_under(path)) if path.is_dir() else [path]
        if not found:
            raise UserError(f"{path} holds no videos or pictures. Check the folder, and its files' suffixes.")
        for file in found:
            files.setdefault(file.parent.resolve() / file.name, file)
    return list(files.values())


def _media_under(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top, onerror=_refuse_folder):
        subfolders[:] = [name for name in _visible(subfolders) if not name.endswith(THUMBNAILS_SUFFIX)]
        yield from (Path(folder, name) for name in _visible(names) if is_video(name) or is_picture(name))


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _refuse_folder(error: OSError) -> None:
    raise UserError(f"Cannot list {error.filename}: {error.strerror}. Check its permissions.") from error
