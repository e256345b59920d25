"""From an event's start and end, in frames, seconds or clock time, to the frames that it covers."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.clock import clock_seconds
from au_pipeline.corpora.cell_readers import read_frame
from au_pipeline.corpora.cell_text import EMPTY, UNSIGNED
from au_pipeline.corpora.columns import time_unit_in
from au_pipeline.corpora.frame_table import WHOLE_VIDEO
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.sheet import CellError, Sheet, quoted
from au_pipeline.media.timing import frame_times

# A fraction that cannot be a thousands mark, as that of 1.200 could.
_SURE_FRACTION = re.compile(r"(?![1-9][0-9]{0,2}[.,][0-9]{3}$)[0-9]*[.,]0*[1-9][0-9]*")
_ROUNDING_SECONDS = 0.001
_OVERRUN_SECONDS = 0.5  # sound often runs a little longer than the picture


def event_frames(sheet: Sheet, start: int, end: int, files: pd.Series, options: ReadOptions) -> pd.DataFrame:
    """Each event's ``first`` and ``stop`` frame, as in a slice, and its video's ``length``.

    Frame numbers include both ends. Times cover the frames on screen from the start until just before the end.
    A row with neither has ``first`` WHOLE_VIDEO.
    """
    unit = _unit(sheet, start, end, options.time_unit)
    read = partial(read_frame, options.first_frame) if unit == "frames" else partial(_read_seconds, unit)
    starts, ends = (sheet.parse(column, read, float) for column in (start, end))
    untimed = starts == WHOLE_VIDEO
    if (lone := untimed != (ends == WHOLE_VIDEO)).any():
        raise sheet.error(lone, start if untimed[lone.argmax()] else end, "the cell is empty. Give a start and an end.")
    if (ends < starts).any():
        raise sheet.error(ends < starts, end, "the event ends before it starts. Correct one of the two.")

    spans = np.empty((len(files), 3), np.int64)
    for file, rows in files.groupby(files).indices.items():
        times = frame_times(Path(file))
        length = len(times) - 1
        if unit == "frames":
            first, stop = starts[rows], ends[rows] + 1
            late, remedy = stop > length, f"{length} frames. If frames count from 1, set corpus.first_frame=1"
        else:
            first = np.searchsorted(times, starts[rows] + _ROUNDING_SECONDS) - 1
            stop = np.searchsorted(times, ends[rows] - _ROUNDING_SECONDS).clip(first + 1, length)
            late = (first >= length) | (ends[rows] > times[-1] + _OVERRUN_SECONDS)
            remedy = f"{times[-1]:.2f} seconds. If the unit is not {unit}, set corpus.time_unit"
        if late.any():
            faulty = np.isin(np.arange(len(files)), rows[late])
            raise sheet.error(faulty, end, f"the event is past the end of {file}, which has {remedy}, or correct it.")
        spans[rows] = np.column_stack([first, stop, np.full(len(rows), length)])
    spans[untimed, 0] = WHOLE_VIDEO
    return pd.DataFrame(spans, columns=["first", "stop", "length"])


def _unit(sheet: Sheet, start: int, end: int, setting: str | None) -> str:
    stated = {setting, time_unit_in(sheet.header[start]), time_unit_in(sheet.header[end])} - {None}
    everywhere = np.ones(len(sheet.rows), bool)
    if len(stated) > 1:
        units = " and ".join(sorted(map(str, stated)))
        raise sheet.error(everywhere, start, f"the headers and corpus.time_unit say both {units}. Make them agree.")
    if stated:
        return str(stated.pop())
    for column in (start, end):
        bare = sheet.parse(column, lambda cell: bool(re.fullmatch(UNSIGNED, cell) and cell.strip("0.,")), bool)
        if bare.any() and not any(_SURE_FRACTION.fullmatch(cell.strip()) for cell in sheet.cells[:, [start, end]].flat):
            raise sheet.error(
                bare,
                column,
                "this could be a frame or a time. Say which with the parameter corpus.time_unit=frames or "
                "seconds, or with headers such as start_frame or start_s.",
            )
    return "seconds"


def _read_seconds(unit: str, cell: str) -> float:
    if cell.lower() in EMPTY:
        return WHOLE_VIDEO
    if (seconds := clock_seconds(cell)) is not None:
        return seconds
    if not re.fullmatch(UNSIGNED, cell):
        raise CellError(f"{quoted(cell)} is not a time. Write it like 75.5, 1:15.5 or 00:01:15.500.")
    if unit == "milliseconds" and re.search("[.,][0-9]{3}$", cell):
        raise CellError(f"{quoted(cell)} may hold a thousands mark or a fraction. Write whole milliseconds in digits.")
    return float(cell.replace(",", ".")) / (1000 if unit == "milliseconds" else 1)
