import numpy as np

from au_pipeline.inference.arrow import as_records, as_table
from au_pipeline.inference.columns import BLINK, SUCCESS, Columns


def test_a_streams_records_have_the_tables_values_and_types():
    columns = Columns(["AU12", "expression_anger", "expression_fear"], {"AU12": 0.5}, landmarks=True)
    rows = np.random.default_rng(0).uniform(0, 9, (3, len(columns.names)))
    rows[0, BLINK], rows[2, SUCCESS] = np.nan, 0
    name = "caf\udce9.mp4"
    assert repr(as_records(columns, name, rows)) == repr(as_table(columns, [name] * 3, rows).to_pylist())
