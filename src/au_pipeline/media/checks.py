"""Faults of a media file that show before it is decoded."""

import os
from pathlib import Path
from typing import BinaryIO

from au_pipeline.errors import UserError

_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"


def check_file(path: Path) -> None:
    """Refuse a file that is missing, closed to us, empty, or shorter than it says it is."""
    try:
        if not path.is_file():
            cause = "it is not a file" if path.exists() else "there is no such file"
            raise UserError(f"Cannot read {path}: {cause}. Check the path.")
        size = path.stat().st_size
        with path.open("rb") as file:
            declared = _declared_size(file)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error
    if size == 0:
        raise UserError(f"Cannot read {path}: the file is empty. Copy it again from its source.")
    if size < declared:
        raise UserError(
            f"Cannot read {path}: the file is truncated ({size:,} of at least {declared:,} bytes). "
            "Copy it again from its source."
        )


def _declared_size(file: BinaryIO) -> int:
    """The length in bytes that an AVI, Matroska or MP4 file claims, or 0 if it claims none.

    FFmpeg ends a cut file without complaint, and frame counts in headers are too often wrong to tell by.
    """
    head = file.read(128)
    if head[:4] == b"RIFF" and head[8:12] == b"AVI ":
        size = int.from_bytes(head[4:8], "little")
        return 0 if size == 0xFFFFFFFF else size
    if head[:4] == b"\x1a\x45\xdf\xa3" and _MATROSKA_SEGMENT in head[:-12]:
        start = head.index(_MATROSKA_SEGMENT) + 4
        width = 9 - head[start].bit_length()
        unknown = (1 << 7 * width) - 1  # as written by live recorders
        size = int.from_bytes(head[start : start + width]) & unknown
        return 0 if size == unknown else start + width + size
    return _end_of_mp4_media(file) if head[4:8] == b"ftyp" else 0


def _end_of_mp4_media(file: BinaryIO) -> int:
    file_size = file.seek(0, os.SEEK_END)
    position = end = 0
    while position < file_size:
        file.seek(position)
        header = file.read(16)
        size = int.from_bytes(header[:4])
        if size == 1:
            size = int.from_bytes(header[8:])
        if size < 8:
            break
        position += size
        if header[4:8] in (b"mdat", b"moov", b"moof"):  # cameras append other bytes that are no box
            end = position
    return end
