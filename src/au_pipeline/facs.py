"""Names of the action units (AUs) of the Facial Action Coding System."""

import re
from collections.abc import Iterable

AU_NAMES = {
    1: "inner brow raiser",
    2: "outer brow raiser",
    4: "brow lowerer",
    5: "upper lid raiser",
    6: "cheek raiser",
    7: "lid tightener",
    9: "nose wrinkler",
    10: "upper lip raiser",
    11: "nasolabial deepener",
    12: "lip corner puller",
    13: "sharp lip puller",
    14: "dimpler",
    15: "lip corner depressor",
    16: "lower lip depressor",
    17: "chin raiser",
    18: "lip pucker",
    20: "lip stretcher",
    22: "lip funneler",
    23: "lip tightener",
    24: "lip pressor",
    25: "lips part",
    26: "jaw drop",
    27: "mouth stretch",
    28: "lip suck",
    43: "eyes closed",
    45: "blink",
}


def au_column(au: int) -> str:
    """The column name of an AU: 1 gives ``AU01``."""
    return f"AU{au:02d}"


def au_title(column: str) -> str:
    """A column with its AU's name, if it has one: ``AU01`` gives ``AU01 inner brow raiser``."""
    return f"{column} {AU_NAMES.get(int(column[2:]), '')}".strip()


def aus_in(columns: Iterable[str]) -> list[int]:
    """The AUs that have a column, named as :func:`au_column` names it, in the columns' order."""
    return [int(column[2:]) for column in columns if re.fullmatch(r"AU\d\d", column)]


def au_columns(columns: Iterable[str]) -> list[str]:
    """Those of a table's columns that are named after an AU alone."""
    return [au_column(au) for au in aus_in(columns)]
