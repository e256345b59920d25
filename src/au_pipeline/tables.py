"""Fingerprints of tables."""

import hashlib

import numpy as np
import pandas as pd

from au_pipeline.files import fingerprint


def table_fingerprint(table: pd.DataFrame) -> str:
    """A digest of a table's names and cells, in order. Columns of objects must hold arrays."""
    arrays = {name: table[name].map(np.ndarray.tobytes) for name in table if table[name].dtype == object}
    rows = pd.util.hash_pandas_object(table.assign(**arrays), index=False).to_numpy()
    return fingerprint(list(table.columns), hashlib.sha256(rows).hexdigest())
