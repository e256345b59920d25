"""A table with a row for each event (file, au, start, end), spread over its videos' frames."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from au_pipeline.corpora.au_codes import UNGRADED, au_labels, is_graded, read_code
from au_pipeline.corpora.cell_readers import read_sources
from au_pipeline.corpora.cell_text import fold
from au_pipeline.corpora.columns import CODES, Columns
from au_pipeline.corpora.consistency import check_subjects
from au_pipeline.corpora.event_times import event_frames
from au_pipeline.corpora.facs_codes import Action, aus_listed, read_actions
from au_pipeline.corpora.frame_table import WHOLE_VIDEO
from au_pipeline.corpora.groups import read_groups
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.sheet import CellError, Sheet
from au_pipeline.errors import UserError

CODED = "coded"  # in place of an AU: the stretch that the coder looked at


def read_events(sheet: Sheet, columns: Columns, options: ReadOptions, aus: Iterable[int] | None) -> pd.DataFrame:
    """The frame table of ``aus``, or of all that occur. Outside its events an AU is absent."""
    keys = columns.keys
    if lacking := {"start", "end"} - set(keys):
        raise UserError(f"{sheet.path} lists events, but has no '{lacking.pop()}' column. Add it.")
    sources, is_video = read_sources(sheet, columns)
    if not is_video.all():
        raise sheet.error(~is_video, keys["file"], "a picture has no start or end. Give pictures a table of their own.")
    if "subject" in keys:
        check_subjects(sources, sheet.path)
    sources = sources.assign(**read_groups(sheet, columns, options.groups, [sources["video"].to_numpy()]))
    events = event_frames(sheet, keys["start"], keys["end"], sources["file"], options).assign(row=sheet.rows)
    events["is_stretch"] = sheet.parse(keys[CODES], lambda cell: fold(cell) == CODED, bool)
    events["actions"] = _actions(sheet, columns)
    if (untimed := ((events["first"] == WHOLE_VIDEO) & events["actions"].map(bool)).to_numpy()).any():
        raise sheet.error(untimed, keys["start"], "the cell is empty. Give the event a start and an end.")

    aus = sorted(aus_listed(events["actions"]) if aus is None else aus)
    graded = is_graded(action.level for actions in events["actions"] for action in actions or [])
    tables = []
    for rows in sources.groupby("video").indices.values():
        levels, known = _spread(sheet, keys[CODES], events.iloc[rows], aus)
        frames = np.flatnonzero(known) if known.any() else np.array([WHOLE_VIDEO])
        labels = au_labels({au: levels[au][frames] for au in aus}, options.present_from, graded)
        tables.append(sources.iloc[np.full(len(frames), rows[0])].assign(frame=frames, **labels))
    return pd.concat(tables, ignore_index=True)


def event_actions(sheet: Sheet, column: int) -> list[list[Action] | None]:
    codes, actions = sheet.parse_distinct(column, lambda cell: [] if fold(cell) == CODED else read_actions(cell))
    return [actions[code] for code in codes]


def _actions(sheet: Sheet, columns: Columns) -> pd.Series:
    """Each row's actions, at the level of its ``intensity`` cell if it has one."""
    listed = event_actions(sheet, columns.keys[CODES])
    if (column := columns.keys.get("intensity")) is not None:
        for row, level in enumerate(sheet.parse(column, _read_intensity, float)):
            if (actions := listed[row]) and not np.isnan(level):
                if any(action.level not in (UNGRADED, level) for action in actions):
                    raise sheet.error(np.arange(len(listed)) == row, column, "the code says otherwise. Keep one.")
                listed[row] = [action._replace(level=level) for action in actions]
    return pd.Series(listed, dtype=object)


def _read_intensity(cell: str) -> float:
    if 0 < (level := read_code(cell)) < 1:
        raise CellError(f"{cell} is not an intensity. Use 0-5 or A-E.")
    return level


def _spread(
    sheet: Sheet, column: int, events: pd.DataFrame, aus: list[int]
) -> tuple[dict[int, np.ndarray], np.ndarray]:
    """One video's levels by frame, and which frames are coded."""
    length = events["length"].iloc[0]
    levels: dict[tuple[int, str], np.ndarray] = defaultdict(lambda: np.full(length, np.nan, np.float32))
    coded_by: dict[tuple[int, str], np.ndarray] = defaultdict(lambda: np.zeros(length, np.int64))
    known, acting = np.full(length, not events["is_stretch"].any()), np.zeros(length, np.int64)
    spans = [
        (event, slice(None) if event.first == WHOLE_VIDEO else slice(event.first, event.stop))
        for event in events.itertuples()
    ]

    def disagreement(earlier: np.ndarray, row: int) -> UserError:
        cause = f"{sheet.row_word} {earlier.max()} codes some of the same frames differently. Correct one of the two."
        return sheet.error(sheet.rows == row, column, cause)

    for event, span in spans:
        known[span] |= event.is_stretch
        for au, side, level in event.actions or []:
            if (differs := (coded_by[au, side][span] > 0) & (levels[au, side][span] != level)).any():
                raise disagreement(coded_by[au, side][span][differs], event.row)
            levels[au, side][span], coded_by[au, side][span], acting[span] = level, event.row, event.row
    for event, span in spans:
        if not event.actions and not event.is_stretch:  # neutral, or unknown
            if acting[span].any():
                raise disagreement(acting[span], event.row)
            known[span] = event.actions is not None
    if (outside := acting[~known]).any():
        cause = f"the event reaches outside the stretches marked '{CODED}'. Shorten it, or widen the stretch."
        raise sheet.error(sheet.rows == outside.max(), column, cause)
    absent = np.where(known, 0, np.nan).astype(np.float32)
    return {au: np.fmax.reduce([absent, *(v for (a, _), v in levels.items() if a == au)]) for au in aus}, known
