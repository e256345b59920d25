"""A grid of text cells under a header, which knows where each cell came from."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.errors import UserError


class CellError(Exception):
    """A cell that cannot be read. The message is the cause and remedy; the sheet adds the place."""


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]
    cells: np.ndarray  # (rows, columns) of str
    rows: np.ndarray  # each row's line in the file, from 1
    titles: dict[int, list[str]]  # what stands above the header, by line
    row_word: str = "row"

    def parse(self, column: int, read_cell: Callable[[str], Any], dtype: type = object) -> np.ndarray:
        """Apply ``read_cell`` to a column, once for each distinct cell, without the spaces round it."""
        codes, values = self.parse_distinct(column, read_cell)
        return np.array(values, dtype=dtype)[codes]

    def parse_distinct(self, column: int, read_cell: Callable[[str], Any]) -> tuple[np.ndarray, list[Any]]:
        """For each row a position in the second result, which has the value of each distinct cell."""
        codes, distinct = pd.factorize(self.cells[:, column])
        values = []
        for code, cell in enumerate(distinct):
            try:
                values.append(read_cell(cell.strip()))
            except CellError as error:
                raise self.error(codes == code, column, str(error)) from None
        return codes, values

    def where(self, mask: np.ndarray) -> "Sheet":
        """The same sheet with only the rows in ``mask``."""
        if mask.all():
            return self
        return replace(self, cells=self.cells[mask], rows=self.rows[mask])

    def error(self, faulty: np.ndarray, column: int | None, message: str) -> UserError:
        """An error placed at the first row in the mask ``faulty``."""
        place = f"{self.path}, {self.row_word} {self.rows[faulty.argmax()]}"
        if column is not None:
            place += f", column {quoted(self.header[column])}"
        return UserError(f"{place}: {message}")

    def describe_columns(self) -> str:
        return textwrap.shorten(", ".join(quoted(name) for name in self.header if name), 300) or "none"


def quoted(cell: str) -> str:
    """A cell as messages show it: on one line, and cut if it is long."""
    return repr(cell if len(cell) <= 120 else f"{cell[:50]}...{cell[-60:]}")
