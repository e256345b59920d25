"""Excel workbooks, with each cell as the text that the spreadsheet shows."""

import datetime
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from au_pipeline.corpora.csv_sheet import SAVE_AS_CSV
from au_pipeline.corpora.headers import HEADER_WITHIN_LINES, header_likeness, no_header
from au_pipeline.corpora.sheet import Sheet, quoted
from au_pipeline.errors import UserError


def read_xlsx_sheet(path: Path, marks_header: Callable[[str], bool], name: str | None) -> Sheet:
    """The named worksheet, or else the only one with a header cell that ``marks_header`` accepts."""
    grids = _read_workbook(path)
    if name is not None and name not in grids:
        raise UserError(f"{path} has no sheet {quoted(name)}. Set corpus.sheet to one of: {', '.join(grids)}.")
    tables = [title for title, grid in grids.items() if any(any(map(marks_header, row)) for row in _top(grid))]
    if name is None and len(tables) > 1:
        raise UserError(
            f"{path} has labels on several sheets: {', '.join(tables)}. Join them, or choose one with the "
            f"parameter corpus.sheet={tables[0]}."
        )
    grid = grids[name or next(iter(tables or grids))]
    if not any(map(any, grid)):
        raise no_header(path)
    header = max(_top(grid), key=lambda row: header_likeness(row, marks_header))
    start, width = grid.index(header) + 1, max(map(len, grid))
    rows = {row: cells for row, cells in enumerate(grid[start:], start + 1) if any(cells) and cells != header}
    cells = np.array([row + [""] * (width - len(row)) for row in rows.values()], dtype=object).reshape(-1, width)
    titles = dict(enumerate(grid[: start - 1], 1))
    return Sheet(path, header + [""] * (width - len(header)), cells, np.array(list(rows), dtype=np.int64), titles)


def _top(grid: list[list[str]]) -> list[list[str]]:
    return grid[:HEADER_WITHIN_LINES]


def _read_workbook(path: Path) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs state too few rows, and the rest would be lost
            return {sheet.title: [[_shown(cell) for cell in row] for row in sheet.iter_rows()] for sheet in sheets}
    except (BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise UserError(f"{path} cannot be read as an Excel workbook ({error}). {SAVE_AS_CSV}") from None


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    if type(value) in (int, float) and value % 1 == 0:
        padding = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
        return f"{int(value):0{padding}d}"  # subject 007 is often the number 7 in the format 000
    return "" if value is None else str(value).strip()
