"""A corpus may have AUs and expressions. Each method is shown one kind, as if the other were not there."""

import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_table import GROUP, KEYS, SPLIT, group_columns, is_coded
from au_pipeline.corpora.groups import NOT_GIVEN
from au_pipeline.facs import au_columns


def main_labels(rows: pd.DataFrame) -> pd.DataFrame:
    """The frames with AU labels or, in a corpus that has none, those with an expression."""
    aus = au_columns(rows)
    return _labels(rows[is_coded(rows)], [name for name in rows if name[:4] in aus] or [EXPRESSION])


def expression_labels(rows: pd.DataFrame) -> pd.DataFrame:
    """The frames with an expression, of which there may be none."""
    rows = rows if EXPRESSION in rows else rows.assign(**{EXPRESSION: pd.Series(dtype="str")})
    return _labels(rows[rows[EXPRESSION].notna()].drop(columns=GROUP + EXPRESSION, errors="ignore"), [EXPRESSION])


def _labels(rows: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    kept = [name for name in rows if name in (*names, SPLIT)]
    groups = [name for name in group_columns(rows) if (rows[name] != NOT_GIVEN).any()]
    return rows[[*KEYS, *kept, *groups]].reset_index(drop=True)
