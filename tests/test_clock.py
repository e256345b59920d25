from pathlib import Path

import pytest

from au_pipeline.clock import clock_seconds
from au_pipeline.commands.values import file_or_time_range, seconds


@pytest.mark.parametrize(
    ("text", "value"), [("0:00", 0), ("1:15.5", 75.5), ("1:15,5", 75.5), ("90:00", 5400), ("01:02:03.250", 3723.25)]
)
def test_options_and_tables_read_a_clock_alike(text, value):
    assert clock_seconds(text) == seconds(text) == value


@pytest.mark.parametrize("text", ["0:61", "1:5", "1:60:00", "1:00:00:00", "-0:10", ""])
def test_what_is_no_clock_is_refused(text):
    assert clock_seconds(text) is None
    with pytest.raises(ValueError, match="is not a time"):
        seconds(text)


def test_a_range_is_told_from_a_file():
    assert file_or_time_range("2.5-1:00") == (2.5, 60) and file_or_time_range("1-2.mp4") == Path("1-2.mp4")
