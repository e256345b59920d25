"""The corpora's plain label files, with errors that name the row and column."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from au_pipeline.corpora.sheet import quoted
from au_pipeline.errors import UserError

REMEDY = "Copy the file again from the corpus."


def read_lines(path: str) -> dict[int, str]:
    """The lines that are not blank, by number."""
    lines = Path(path).read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return {row: line.strip() for row, line in enumerate(lines, 1) if line.strip()}


def match_lines(path: str, lines: dict[int, str], pattern: str, example: str) -> dict[int, re.Match[str]]:
    matches = {}
    for row, line in lines.items():
        if not (match := re.fullmatch(pattern, line)):
            raise UserError(f"{path}, row {row}: {quoted(line)} is not of the form {example!r}. {REMEDY}")
        matches[row] = match
    return matches


def take_header(path: str, lines: dict[int, str], pattern: str, example: str) -> re.Match[str]:
    """Remove the first of the lines, which must match."""
    top = min(lines, default=1)
    return match_lines(path, {top: lines.pop(top, "")}, pattern, example)[top]


@dataclass(frozen=True)
class Numbers:
    path: str
    values: np.ndarray  # (rows, columns)
    rows: np.ndarray

    def whole(self, column: int, least: int, most: int, unknown: int | None = None) -> np.ndarray:
        """A column of whole numbers within bounds, with NaN in place of ``unknown``."""
        values = self.values[:, column]
        is_unknown = values == unknown
        if (faulty := ~(is_unknown | ((least <= values) & (values <= most) & (values % 1 == 0)))).any():
            raise UserError(
                f"{self.path}, row {self.rows[faulty.argmax()]}, column {column + 1}: {values[faulty][0]:g} is not a "
                f"whole number from {least} to {most}{'' if unknown is None else f', or {unknown}'}. {REMEDY}"
            )
        return np.where(is_unknown, np.nan, values)

    def frames(self) -> np.ndarray:
        """The first column, as frame numbers."""
        return self.whole(0, 0, 10**9).astype(np.int64)


def read_numbers(path: str, columns: int, lines: dict[int, str] | None = None) -> Numbers:
    """The file, or the given ones of its lines, as at least ``columns`` columns between commas or spaces."""
    lines = read_lines(path) if lines is None else lines
    texts, rows = [line.rstrip(",") for line in lines.values()], np.array(list(lines), np.int64)
    if not texts:
        return Numbers(path, np.empty((0, columns)), rows)
    delimiter = "," if "," in texts[0] else None
    try:
        values = np.loadtxt(texts, delimiter=delimiter, ndmin=2, comments=None)
    except ValueError:
        raise _first_fault(path, rows, [text.split(delimiter) for text in texts]) from None
    if values.shape[1] < columns:
        raise UserError(f"{path}, row {rows[0]}: {values.shape[1]} columns where {columns} are expected. {REMEDY}")
    return Numbers(path, values, rows)


def _first_fault(path: str, rows: np.ndarray, records: list[list[str]]) -> UserError:
    for row, cells in zip(rows, records, strict=True):
        if len(cells) != len(records[0]):
            return UserError(f"{path}, row {row}: {len(cells)} columns where others have {len(records[0])}. {REMEDY}")
        for column, cell in enumerate(cells, 1):
            try:
                float(cell)
            except ValueError:
                return UserError(f"{path}, row {row}, column {column}: {quoted(cell)} is not a number. {REMEDY}")
    return UserError(f"{path} is not a table of numbers. {REMEDY}")
