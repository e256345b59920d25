"""Events and summaries, from a predict table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import class_columns
from au_pipeline.facs import au_columns

_EVENT_TYPES = {"input": "str", "face_id": "int32", "event": "str"}
_EVENT_TYPES |= dict.fromkeys(["onset", "peak", "offset", "duration", "peak_score"], "float64")
_EVENT_TYPES |= dict.fromkeys(["onset_frame", "peak_frame", "last_frame"], "int64")


def find_events(table: pd.DataFrame, shortest: float = 0.1) -> pd.DataFrame:
    """A row for each unbroken run of frames in which a face shows an AU or an expression, or blinks.

    ``onset`` is the time of the run's first frame, ``offset`` that of the frame after its last, and ``peak``
    that of the highest score, or of the narrowest eyes. All but blinks must last ``shortest`` seconds.
    """
    events = [
        (name, face, event, *run)
        for name, rows in _timed_inputs(table)
        for face, seen in rows.groupby("face_id")
        for event in [*_scores(table), "blink"]
        for run in _runs(seen, event, 0 if event == "blink" else shortest)
    ]
    return pd.DataFrame(events, columns=list(_EVENT_TYPES)).astype(_EVENT_TYPES)


def summarise(table: pd.DataFrame, events: pd.DataFrame | None = None) -> pd.DataFrame:
    """A row for each face of each input, or one for an input with none. Frames without the face do not count."""
    counts = (find_events(table) if events is None else events).value_counts(["input", "face_id", "event"]).to_dict()
    scores, summaries = _scores(table), []
    for name, rows in _timed_inputs(table):
        whole = {"input": name, "frames": rows["frame"].nunique()}
        if not rows["success"].any():
            summaries.append(whole | {"frames_with_face": 0})
        for face, seen in rows.groupby("face_id"):
            seconds = (seen["until"] - seen["timestamp"]).sum()
            summary = whole | {"face_id": face, "frames_with_face": len(seen), "seconds_with_face": seconds}
            summary |= {"reliable_share": seen["reliable"].mean()}
            for score in scores:
                summary |= {f"{score}_mean": seen[score].mean(), f"{score}_share": is_shown(seen, score).mean()}
            if seconds:
                summary |= {f"{event}_events": counts.get((name, face, event), 0) for event in [*scores, "blink"]}
                summary |= {"blinks_per_minute": 60 * summary["blink_events"] / seconds}
            summaries.append(summary)
    types = {"input": "str"} | dict.fromkeys(["face_id", "frames", "frames_with_face"], "Int64")
    types |= dict.fromkeys(["seconds_with_face", "reliable_share", "blinks_per_minute"], "float64")
    types |= {"blink_events": "Int64"}
    for score in scores:
        types |= {f"{score}_mean": "float64", f"{score}_share": "float64", f"{score}_events": "Int64"}
    return pd.DataFrame(summaries, columns=list(types)).astype(types)


def is_shown(seen: pd.DataFrame, score: str) -> pd.Series:
    """In which of a face's rows an AU is present, or a class is the likeliest."""
    classes = list(class_columns(seen))
    return seen[classes].idxmax(axis=1) == score if score in classes else seen[f"{score}_present"]


def _scores(table: pd.DataFrame) -> list[str]:
    return [*au_columns(table), *class_columns(table)]


def _timed_inputs(table: pd.DataFrame) -> Iterator[tuple[Any, pd.DataFrame]]:
    """Each input's rows, with their frame's ``place`` among those used and the time ``until`` which it shows."""
    for name, rows in table.groupby("input", sort=False):
        _, firsts, places = np.unique(rows["frame"], return_index=True, return_inverse=True)
        times = rows["timestamp"].to_numpy(float)[firsts]
        ends = np.append(times[1:], times[-1] + (np.median(np.diff(times)) if len(times) > 1 else 0))
        yield name, pd.concat([rows, pd.DataFrame({"place": places, "until": ends[places]}, rows.index)], axis=1)


def _runs(seen: pd.DataFrame, event: str, shortest: float) -> Iterator[tuple[float, ...]]:
    if event == "blink":
        is_on, height = seen["blink"], -seen["eye_openness_left"] - seen["eye_openness_right"]
    else:
        is_on, height = is_shown(seen, event), seen[event]
    on = np.flatnonzero(is_on.to_numpy(float, na_value=0))
    places, frames, times, ends = (seen[name].to_numpy() for name in ("place", "frame", "timestamp", "until"))
    heights = height.to_numpy(float)
    for run in np.split(on, np.flatnonzero(np.diff(places[on]) != 1) + 1) if len(on) else ():
        first, peak, last = run[0], run[heights[run].argmax()], run[-1]
        duration = round(ends[last] - times[first], 6)
        if duration > 0 and duration >= shortest:
            score = np.nan if event == "blink" else heights[peak]
            yield times[first], times[peak], ends[last], duration, score, frames[first], frames[peak], frames[last]
