"""A table's further columns, such as sex, age or site, as groups to be scored apart."""

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.cell_text import EMPTY, NUMBER, fold
from au_pipeline.corpora.columns import Columns
from au_pipeline.corpora.frame_table import GROUP
from au_pipeline.corpora.sheet import Sheet, quoted
from au_pipeline.errors import UserError

NOT_GIVEN = "not given"
_MOST_VALUES, _MOST_COLUMNS, _BANDS = 12, 6, 4


def read_groups(sheet: Sheet, columns: Columns, names: list[str] | None, key: list[np.ndarray]) -> dict[str, pd.Series]:
    """The named columns or, with None, the first few further ones that divide the rows into a few groups.

    Rows with the same ``key`` describe the same frames, so they must agree, and fill each other's gaps.
    """
    header = [fold(name) for name in sheet.header]
    if absent := [name for name in names or [] if fold(name) not in header]:
        raise UserError(
            f"{sheet.path} has no column {quoted(absent[0])} to group by. Its columns are "
            f"{sheet.describe_columns()}. Correct the parameter corpus.groups."
        )
    used = {*columns.keys.values(), *columns.aus.values()}
    if columns.has_aus:  # AUs may be scored by expression
        used -= {columns.keys.get(EXPRESSION)}
    further = [position for position, name in enumerate(header) if name and position not in used]
    groups: dict[str, pd.Series] = {}
    for position in further if names is None else [header.index(fold(name)) for name in names]:
        values = _banded(pd.Series(sheet.parse(position, _read_value), dtype="str"))
        agreed = values.groupby(key).transform("first")
        clashes = (values.notna() & (values != agreed)).to_numpy()
        if names and clashes.any():
            raise sheet.error(clashes, position, "an earlier row gives the same frames another value. Correct one.")
        if names or (not clashes.any() and 2 <= values.nunique() <= _MOST_VALUES):
            groups[GROUP + header[position]] = agreed.fillna(NOT_GIVEN)
        if names is None and len(groups) == _MOST_COLUMNS:
            break
    return groups


def _read_value(cell: str) -> str | None:
    value = fold(cell)
    if NUMBER.fullmatch(value) and not value.isdigit():
        return f"{float(value.replace(',', '.')):.12g}"
    return None if value in EMPTY else value


def _banded(values: pd.Series) -> pd.Series:
    """Many different numbers, such as ages, become a few bands with about as many rows each."""
    distinct = values.dropna().unique()
    if len(distinct) <= _MOST_VALUES or not all(map(NUMBER.fullmatch, distinct)):
        return values
    numbers = values.astype(float)
    bands = pd.qcut(numbers, _BANDS, labels=False, duplicates="drop")
    ends = numbers.groupby(bands).agg(["min", "max"])
    return bands.map({band: f"{low:g} to {high:g}" for band, low, high in ends.itertuples()}).astype("str")
