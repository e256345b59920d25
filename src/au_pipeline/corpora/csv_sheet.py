"""CSV and TSV files, as spreadsheets save them and people type them."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from au_pipeline.corpora.headers import HEADER_WITHIN_LINES, header_likeness, no_header
from au_pipeline.corpora.sheet import Sheet
from au_pipeline.errors import UserError

MAX_BYTES = 500_000_000
MAX_CELLS = 200_000_000
DELIMITERS = ",;\t|"
SAVE_AS_CSV = 'Save it as "CSV UTF-8" (in a spreadsheet: File, Save As).'


def read_csv_sheet(path: Path, marks_header: Callable[[str], bool]) -> Sheet:
    """Read the rows below the header, which is the line with a cell that ``marks_header`` accepts."""
    lines = io.StringIO(_read_text(path), newline="")
    top = list(islice(lines, HEADER_WITHIN_LINES))
    header_index, delimiter = _find_header(top, marks_header)
    titles = {row: _split(line, delimiter) for row, line in enumerate(top[:header_index], start=1)}
    lines.seek(sum(map(len, top[:header_index])))

    records = _records(path, lines, delimiter, first_row=header_index + 1)
    _, header = next(records, (0, []))
    if not header:
        raise no_header(path)
    width = len(header)
    cells: list[str] = []
    rows = []
    for row, record in records:
        if record == header:  # tables joined end to end repeat it
            continue
        if len(record) != width:
            if "".join(record[width:]).strip():
                raise UserError(
                    f"{path}, row {row}: {len(record)} cells under a header of {width}. "
                    f"Name every column, and put quotes round a cell that holds {delimiter!r}."
                )
            record = record[:width] + [""] * (width - len(record))
        cells += record
        rows.append(row)
        if len(cells) > MAX_CELLS:
            raise UserError(f"{path} is past the limit of {MAX_CELLS:,} cells. Remove unused columns.")
    grid = np.array(cells, dtype=object).reshape(-1, width)
    return Sheet(path, [name.strip() for name in header], grid, np.array(rows, dtype=np.int64), titles)


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(
                f"{path} is past the limit of {MAX_BYTES // 10**6} MB for a table. "
                "Check that it is the label table, and remove unused columns."
            )
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. {SAVE_AS_CSV}") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text. {SAVE_AS_CSV}")
    return text


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        return []


def _find_header(lines: list[str], marks_header: Callable[[str], bool]) -> tuple[int, str]:
    """The header's line and delimiter."""
    likeness = {
        (index, delimiter): header_likeness(_split(line, delimiter), marks_header)
        for index, line in enumerate(lines)
        for delimiter in DELIMITERS
    }
    return max(likeness, key=likeness.__getitem__, default=(0, ","))


def _records(path: Path, lines: io.StringIO, delimiter: str, first_row: int) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not blank, with the line on which it starts."""
    # Unless strict, an unclosed quote swallows the rest of the file.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    row = first_row
    try:
        for record in reader:
            next_row = first_row + reader.line_num
            if next_row - row > 1 and _swallows_rows(record, delimiter):
                raise csv.Error
            if "".join(record).strip():
                yield row, record
            row = next_row
    except csv.Error:
        raise UserError(
            f'{path}, row {row}: a quote mark (") does not close where its cell ends, or the cell is '
            "far too long. Remove the mark, or close it just before the next cell."
        ) from None


def _swallows_rows(record: list[str], delimiter: str) -> bool:
    """Two stray quotes, such as ditto marks, make the rows between them one well-formed cell."""
    later_lines = (line for cell in record for line in cell.splitlines()[1:])
    return any(line.count(delimiter) >= len(record) - 1 for line in later_lines)
