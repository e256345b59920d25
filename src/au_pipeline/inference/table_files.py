"""Tables in CSV and Parquet files."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa
from pyarrow import csv

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

TABLE_SUFFIXES = (".csv", ".parquet")

_FORMULA_START = re.compile(r"[=+\-@\s]")


class TableWriter:
    """Appends tables of one schema to the file at ``path``, in the format that ``suffix`` names."""

    def __init__(self, path: Path, suffix: str) -> None:
        self._is_csv = suffix.lower() == ".csv"
        self._path = path
        self._open_things = ExitStack()
        self._sink: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open_things.__exit__(*error)

    def write(self, table: pa.Table) -> None:
        if self._sink is None:
            file = self._open_things.enter_context(self._path.open("wb"))
            if self._is_csv:
                sink = csv.CSVWriter(file, table.schema, write_options=_csv_options(table.column_names))
            else:
                from pyarrow import parquet  # slow to import

                sink = parquet.ParquetWriter(file, table.schema)
            self._sink = self._open_things.enter_context(sink)
        self._sink.write_table(
            _with_inert_classes(table) if self._is_csv and EXPRESSION in table.schema.names else table
        )


def _csv_options(names: list[str]) -> csv.WriteOptions:
    """The header is bare, unless a class's name would break it."""
    return csv.WriteOptions(quoting_header="needed" if re.search(r'[,"\r\n]', "".join(names)) else "none")


def _with_inert_classes(table: pa.Table) -> pa.Table:
    """An apostrophe keeps a spreadsheet from taking a class's name for a formula."""
    from pyarrow import compute  # slow to import

    names = compute.replace_substring_regex(table[EXPRESSION], f"^({_FORMULA_START.pattern})", r"'\1")
    return table.set_column(table.schema.get_field_index(EXPRESSION), EXPRESSION, names)


def name_in_table(file: Path, suffix: str) -> str:
    """A path to the file that no spreadsheet takes for a formula."""
    return f"./{file}" if suffix.lower() == ".csv" and _FORMULA_START.match(str(file)) else str(file)


def read_table(path: Path) -> "pd.DataFrame":
    import pandas as pd

    try:
        if path.suffix.lower() == ".parquet":
            return pd.read_parquet(path)
        return pd.read_csv(path, dtype=dict.fromkeys(["input", EXPRESSION], str))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is not a CSV or Parquet table"
        raise UserError(f"Cannot read {path}: {cause}. Give a table that `au-pipeline predict` wrote.") from error
