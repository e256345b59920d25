"""The frame table, which every reader returns: a row for each labelled frame or picture.

- ``subject``, ``subject_known``: where a corpus names no people, each file counts as one.
- ``video``, ``file``: a name within the corpus, and the absolute path of a video, a picture or, if it ends
  in a slash, a folder of numbered frames.
- ``frame``: a video's from 0, a folder's by the number in its name, 0 for a picture, or ``WHOLE_VIDEO``.
- ``landmarks``: the absolute path of a landmark file, or "".
- ``AU12``: 1, 0, or NaN for unknown, with ``AU12_intensity`` where that is coded; ``expression``; or both.
- Optional: ``split`` (train or test), ``group:NAME`` for scores by group, and ``pairs`` for verification.
- ``framing``: where in the picture the face is. ``read_corpus`` adds it.
"""

from collections.abc import Iterable

import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.facs import au_columns

WHOLE_VIDEO = -1  # the frame of a row that stands for an uncoded video
KEYS = ["subject", "video", "frame"]
SPLIT, GROUP = "split", "group:"
# The face is anywhere, fills the picture, or is the one that the landmarks mark.
SCENE, CROPPED, MARKED = "scene", "cropped", "marked"


def label_columns(table: pd.DataFrame) -> list[str]:
    """The AUs or, if there are none, the expression."""
    return au_columns(table) or [name for name in table if name == EXPRESSION]


def group_columns(columns: Iterable[str]) -> list[str]:
    return [name for name in columns if name.startswith(GROUP)]


def is_coded(table: pd.DataFrame) -> pd.Series:
    return table[label_columns(table)].notna().any(axis=1)


def noted(table: pd.DataFrame, *notes: str) -> pd.DataFrame:
    """Attach what a reader merged or left out, so that it is told to the user."""
    table.attrs["notes"] = [*notes_of(table), *notes]
    return table


def notes_of(table: pd.DataFrame) -> list[str]:
    return table.attrs.get("notes", [])


def joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Several tables as one, with all their notes."""
    notes = [note for table in tables for note in table.attrs.pop("notes", [])]
    return noted(pd.concat(tables, ignore_index=True), *notes)
