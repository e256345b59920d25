"""Streaming the predict table to one CSV or Parquet file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from pyarrow import csv, parquet

from au_pipeline.errors import UserError
from au_pipeline.files import atomic_path
from au_pipeline.inference.columns import Columns

_WRITERS = {".csv": csv.CSVWriter, ".parquet": parquet.ParquetWriter}
_ROWS_A_CHUNK = 4096
_FORMULA_START = re.compile(r"[=+\-@\s]")


class TableWriter:
    """Takes rows one at a time, and writes them in chunks."""

    def __init__(self, sink: csv.CSVWriter | parquet.ParquetWriter, columns: Columns) -> None:
        self._sink = sink
        self._columns = columns
        self._names: list[str] = []
        self._rows: list[np.ndarray] = []

    def add(self, file: Path, row: np.ndarray) -> None:
        name = str(file)
        if isinstance(self._sink, csv.CSVWriter) and _FORMULA_START.match(name):
            name = f"./{name}"  # the same file, but no spreadsheet takes it for a formula
        self._names.append(name)
        self._rows.append(row)
        if len(self._rows) == _ROWS_A_CHUNK:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._sink.write_table(self._columns.table(self._names, self._rows))
            self._names, self._rows = [], []


def check_output(output: Path, inputs: list[Path]) -> None:
    """Refuse an output that is one of the inputs, or cannot be a table."""
    if output.exists() and any(file.exists() and output.samefile(file) for file in inputs):
        raise UserError(f"The output {output} is also an input, and would be overwritten. Choose another.")
    if output.suffix.lower() not in _WRITERS or output.is_dir():
        raise UserError(f"Cannot write a table to {output}. Give a file name that ends in .csv or .parquet.")


@contextmanager
def open_table(output: Path, columns: Columns) -> Iterator[TableWriter]:
    """A writer whose table appears under its name only when the block has succeeded."""
    try:
        with (
            atomic_path(output) as draft,
            draft.open("wb") as file,
            _WRITERS[output.suffix.lower()](file, columns.schema) as sink,
        ):
            writer = TableWriter(sink, columns)
            yield writer
            writer.flush()
    except OSError as error:
        raise UserError(
            f"Cannot write {output}: {error.strerror or error}. Choose a folder that you may write to, "
            "on a disk with free space."
        ) from error
