"""Cells in which a coder lists the AUs that are present, such as ``1+2+5B+26`` or ``R12A``."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from au_pipeline.corpora.au_codes import LETTERS, UNGRADED
from au_pipeline.corpora.cell_text import EMPTY, fold
from au_pipeline.corpora.sheet import CellError, quoted

_NEUTRAL = re.compile(r"(au ?)?0+([.,]0+)?|neutral|none")
_CODE = re.compile(r"(?:au|ad)?([lrtbu]?)(?:au|ad|m)?0*([1-9][0-9]?)(?:\.0)?([a-e]?)")


class Action(NamedTuple):
    au: int
    side: str
    level: float


def read_actions(cell: str) -> list[Action] | None:
    """The actions that a cell lists, or None if it is empty and so unknown."""
    text = fold(cell)
    if text in EMPTY:
        return None
    if _NEUTRAL.fullmatch(text):
        return []
    actions: dict[tuple[int, str], Action] = {}
    for code in re.split(r" ?[+,;] ?| ", re.sub(r"(au|ad)[ _]", r"\1", text)):
        if not (match := _CODE.fullmatch(code)):
            raise CellError(
                f"{quoted(cell)} is not a list of AUs. Write codes such as 1+2+5B+26 or R12A, 0 for a neutral "
                "face, or nothing for unknown."
            )
        action = Action(int(match[2]), match[1], LETTERS.get(match[3], UNGRADED))
        if actions.setdefault((action.au, action.side), action) != action:
            raise CellError(f"{quoted(cell)} gives AU {action.au} two intensities. Keep one.")
    return list(actions.values())


def aus_listed(cells: Iterable[list[Action] | None]) -> set[int]:
    return {action.au for actions in cells for action in actions or []}


def listed_levels(cells: list[list[Action] | None], aus: Iterable[int]) -> dict[int, np.ndarray]:
    """Each AU's level in each cell. An AU that is not listed is absent, and the stronger side counts."""

    def level(actions: list[Action] | None, au: int) -> float:
        return np.nan if actions is None else max((action.level for action in actions if action.au == au), default=0)

    return {au: np.array([level(actions, au) for actions in cells], np.float32) for au in sorted(aus)}
