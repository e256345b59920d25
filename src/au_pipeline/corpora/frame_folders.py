"""Folders of numbered frames, on disk or inside a zip. Their paths end in a slash, as in ``F001.zip/F001/T1/``."""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import cv2
import numpy as np

from au_pipeline.corpora.suffixes import PICTURE
from au_pipeline.errors import UserError

# Paths are plain strings here: pathlib would take seconds over 400,000 frames.

_NUMBERED = re.compile(rf"(?!\.)(?:.*\D)?(\d{{1,12}}){PICTURE}", re.IGNORECASE)


def is_frame_folder(file: str) -> bool:
    return file.endswith("/")


def frame_number(name: str) -> int | None:
    """The number that ends a picture's name, whatever its zero padding."""
    match = _NUMBERED.fullmatch(name)
    return int(match[1]) if match else None


def numbered_frames(folder: str) -> dict[int, str]:
    """The names of a folder's frames, in the order of their numbers."""
    archive, inside = _split(folder)
    names: dict[int, str] = {}
    for name in zip_folders(archive)[inside] if archive else os.listdir(folder):  # noqa: PTH208
        if (number := frame_number(name)) is not None and names.setdefault(number, name) != name:
            raise UserError(f"{folder} has frame {number} twice, as {names[number]} and {name}. Move one out.")
    return dict(sorted(names.items()))


def frame_stamps(folder: str, names: Iterable[str]) -> list[tuple[int, int]]:
    """Each frame's size, and a number that changes when it does."""
    archive, inside = _split(folder)
    if archive:
        members = zip_folders(archive)[inside]
        return [members[name] for name in names]
    return [(status.st_size, status.st_mtime_ns) for status in (os.stat(folder + name) for name in names)]  # noqa: PTH116


def read_folder_frames(folder: str, names: Iterable[str]) -> Iterator[np.ndarray]:
    """The named frames as RGB bytes."""
    with frame_bytes(folder) as read:
        for name in names:
            data = np.frombuffer(read(name), np.uint8)
            if not len(data) or (picture := cv2.imdecode(data, cv2.IMREAD_COLOR_RGB)) is None:
                raise UserError(f"Cannot read {folder}{name}: the picture is damaged. Copy it again from its source.")
            yield picture


@contextmanager
def frame_bytes(folder: str) -> Iterator[Callable[[str], bytes]]:
    """A function from a frame's name to the contents of its file."""
    archive, inside = _split(folder)
    if not archive:
        yield lambda name: Path(folder + name).read_bytes()
        return
    with _opened(archive) as members:
        yield lambda name: members.read(inside + name)


def zip_folders(archive: str) -> dict[str, dict[str, tuple[int, int]]]:
    """By folder and name, the size and checksum of each numbered picture in a zip."""
    return _zip_folders(archive, Path(archive).stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _zip_folders(archive: str, changed: int) -> dict[str, dict[str, tuple[int, int]]]:
    folders: dict[str, dict[str, tuple[int, int]]] = {}
    with _opened(archive) as members:
        for member in members.infolist():
            folder, slash, name = member.filename.rpartition("/")
            if frame_number(name) is not None:
                folders.setdefault(folder + slash, {})[name] = member.file_size, member.CRC
    return folders


@contextmanager
def _opened(archive: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(archive) as members:
            yield members
    except (BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
        raise UserError(f"Cannot read {archive} ({error}). Copy it again, or unpack it where it is.") from error


def _split(folder: str) -> tuple[str, str]:
    """The zip and the path inside it, or two empty strings."""
    match = re.fullmatch(r"(.*\.zip)/(.*)", folder, re.IGNORECASE)
    return (match[1], match[2]) if match and Path(match[1]).is_file() else ("", "")
