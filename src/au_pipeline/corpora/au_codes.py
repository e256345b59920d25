"""From the codes in AU cells to presence and intensity."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from au_pipeline.corpora.cell_text import EMPTY, NUMBER, fold
from au_pipeline.corpora.sheet import CellError, Sheet, quoted
from au_pipeline.errors import UserError
from au_pipeline.facs import au_column

LETTERS = {"a": 1.0, "b": 2.0, "c": 3.0, "d": 4.0, "e": 5.0}
UNGRADED = math.inf  # present at any threshold, with no intensity given
WORDS = {"true": UNGRADED, "yes": UNGRADED, "false": 0.0, "no": 0.0}
REMEDY = "Use 0 or 1, an intensity 0-5 or A-E, or an empty cell for unknown."


def read_code(cell: str) -> float:
    """A cell's level: 0-5, ``UNGRADED``, or NaN for unknown."""
    code = fold(cell)
    if code in EMPTY:
        return math.nan
    if code in LETTERS or code in WORDS:
        return (LETTERS | WORDS)[code]
    if not NUMBER.fullmatch(code):
        raise CellError(f"{quoted(cell)} is not an AU code. {REMEDY}")
    level = float(code.replace(",", "."))
    if not 0 <= level <= 5:
        raise CellError(f"{quoted(cell)} is out of range. {REMEDY}")
    return level


def holds_intensities(sheet: Sheet, columns: Iterable[int]) -> bool:
    """Whether any cell is a letter or above 1. Faulty cells are left to whoever reads their column."""

    def is_intensity(cell: str) -> bool:
        try:
            return fold(cell) in LETTERS or 1 < read_code(cell) <= 5
        except CellError:
            return False

    return any(sheet.parse(column, is_intensity, bool).any() for column in columns)


def read_au_columns(
    sheet: Sheet, columns: Mapping[int, int], wanted: Iterable[int] | None, present_from: int
) -> dict[str, np.ndarray]:
    """The frame table's AU columns, from ``columns``, which gives each AU's position in the sheet."""
    aus = sorted(set(columns if wanted is None else wanted))
    if absent := [au_column(au) for au in aus if au not in columns]:
        raise UserError(
            f"{sheet.path} has no column for {', '.join(absent)}. Its columns are "
            f"{sheet.describe_columns()}. Add what is missing, or ask only for AUs that the table has."
        )
    graded = holds_intensities(sheet, columns.values())
    levels = {au: sheet.parse(columns[au], read_code, np.float32) for au in aus}
    if not graded:
        for au in aus:
            _require_binary(sheet, columns[au], levels[au], present_from)
    return au_labels(levels, present_from, graded)


def au_labels(levels: Mapping[int, np.ndarray], present_from: int = 1, graded: bool = False) -> dict[str, np.ndarray]:
    """The frame table's AU columns, from each AU's levels. If ``graded``, they are intensities and are kept."""
    labels = {}
    for au, values in levels.items():
        labels[au_column(au)] = np.where(np.isnan(values), values, values >= present_from).astype(np.float32)
        if graded:
            labels[f"{au_column(au)}_intensity"] = np.where(values == UNGRADED, np.nan, values).astype(np.float32)
    return labels


def is_graded(levels: Iterable[float]) -> bool:
    return any(level != UNGRADED for level in levels)


def _require_binary(sheet: Sheet, column: int, levels: np.ndarray, present_from: int) -> None:
    """Refuse the two cases in which a table without intensities would be read as all absent."""
    if (fractions := (levels > 0) & (levels < 1)).any():
        cause = f"{levels[fractions][0]:g} looks like a probability, as no value in the table is above 1."
        raise sheet.error(fractions, column, f"{cause} {REMEDY}")
    if present_from > 1 and (levels == 1).any():
        raise UserError(
            f"{sheet.path} holds only 0 and 1, so with present_from={present_from} no AU is ever "
            "present. Set the parameter corpus.present_from=1."
        )
