"""Finding a table's header among the title rows above it, in text files and workbooks alike."""

from collections.abc import Callable
from pathlib import Path

from au_pipeline.errors import UserError

HEADER_WITHIN_LINES = 50


def header_likeness(cells: list[str], marks_header: Callable[[str], bool]) -> tuple[bool, int]:
    """Greatest for the header. With no marked cell anywhere, the fullest row stands in, for the message."""
    return any(map(marks_header, cells)), sum(map(bool, cells))


def no_header(path: Path) -> UserError:
    return UserError(f"{path} is empty. Give it a header, such as 'file,subject,AU12', and rows.")
