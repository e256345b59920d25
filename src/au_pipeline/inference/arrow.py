"""Rows as Arrow tables. They are built from buffers, as ``pyarrow.array`` imports pandas, which slows the start."""

import math
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from au_pipeline.inference.columns import Columns
from au_pipeline.inference.layouts import LAYOUTS

if TYPE_CHECKING:
    import pandas as pd

_TYPES: dict[str, type] = {"frame": np.int64, "timestamp": np.float64}
_TYPES |= dict.fromkeys(["face_id", "FrameHeight", "FrameWidth"], np.int32)
_TYPES |= dict.fromkeys(["success", "blink", "reliable"], np.int8)


def as_table(columns: Columns, inputs: Sequence[str], rows: np.ndarray, layout: str = "native") -> pa.Table:
    """Rows as a table, each beside the name of its input."""
    cells = LAYOUTS[layout]({"input": np.array(inputs, object)} | columns.by_name(rows))
    arrays = [_texts(values) if values.dtype == object else _numbers(name, values) for name, values in cells.items()]
    return pa.Table.from_arrays(arrays, names=list(cells))


def as_records(columns: Columns, name: str, rows: np.ndarray) -> list[dict[str, Any]]:
    """One input's rows as the table would give them. For a frame's few rows, a table takes six times as long."""
    cells = LAYOUTS["native"](columns.by_name(rows))
    return [
        {"input": as_text(name)} | {column: _cell(column, values[row]) for column, values in cells.items()}
        for row in range(len(rows))
    ]


def as_data_frame(table: pa.Table) -> "pd.DataFrame":
    """A DataFrame whose whole numbers stay whole beside empty cells."""
    import pandas as pd

    return table.to_pandas(types_mapper={pa.int8(): pd.Int8Dtype(), pa.int32(): pd.Int32Dtype()}.get)


def as_text(name: str) -> str:
    """A file's name need not be valid text."""
    return name.encode(errors="backslashreplace").decode()


@cache
def _kind(name: str) -> type:
    is_flag = name.startswith("AU") and name.endswith(("_present", "_c"))
    return np.int8 if is_flag else _TYPES.get(name, np.float32)


def _cell(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return as_text(value)
    return None if value is None or math.isnan(value) else _kind(name)(value).item()


def _numbers(name: str, values: np.ndarray) -> pa.Array:
    kind, filled = _kind(name), ~np.isnan(values)
    return _array(pa.from_numpy_dtype(kind), filled, np.where(filled, values, 0).astype(kind))


def _texts(values: np.ndarray) -> pa.Array:
    encoded = [as_text(value or "").encode() for value in values]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return _array(pa.string(), values.astype(bool), ends, b"".join(encoded))


def _array(kind: pa.DataType, filled: np.ndarray, *contents: np.ndarray | bytes) -> pa.Array:
    buffers = [pa.py_buffer(part) for part in (np.packbits(filled, bitorder="little"), *contents)]
    return pa.Array.from_buffers(kind, len(filled), buffers)
