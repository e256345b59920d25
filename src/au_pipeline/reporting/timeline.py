"""A page with each face's AUs, expressions, pose and eyes over time."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.errors import UserError
from au_pipeline.files import atomic_path
from au_pipeline.inference.events import find_events, is_shown
from au_pipeline.reporting.predictions import Predictions
from au_pipeline.reporting.templating import render

_WIDTH = 1000  # of a lane, in its own units; a longer video is drawn by its extremes in each
_HEIGHT = 100
_TICK_SECONDS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MOST_TICKS = 10
_ANGLES = {"yaw": "Head yaw", "pitch": "Head pitch", "gaze_yaw": "Gaze yaw"}
_ANGLE_RANGE = 45


@dataclass(frozen=True)
class _Lane:
    """A curve, shaded ``(x, width, tooltip)`` spans, and the height of a dashed line."""

    label: str
    note: str
    curve: str = ""
    spans: list[tuple[float, float, str]] = field(default_factory=list)
    line: float | None = None


class _Axis:
    """The time axis of one input."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self._frames = rows.drop_duplicates("frame").set_index("frame")["timestamp"]
        self._start = self._frames.min()
        self._length = (self._frames.max() - self._start + self._frames.diff().median()) or 1

    def x(self, seconds: Any) -> Any:
        return (seconds - self._start) / self._length * _WIDTH

    def ticks(self) -> list[tuple[float, str]]:
        step = next((step for step in _TICK_SECONDS if self._length / step <= _MOST_TICKS), self._length / _MOST_TICKS)
        times = np.arange(np.ceil(self._start / step), (self._start + self._length) / step) * step
        return [(100 * self.x(time) / _WIDTH, _clock(time, 1 if step < 1 else 0)) for time in times]

    def curve(self, seen: pd.DataFrame, heights: pd.Series) -> str:
        """An SVG path through heights from 0 to 1, broken wherever the face is missing."""
        values = heights.astype(float).set_axis(seen["frame"]).reindex(self._frames.index)
        columns = (1 - values.clip(0, 1)).groupby(self.x(self._frames).astype(int)).agg(["max", "min"]) * _HEIGHT
        path, pen_is_down = [], False
        for x, low, high in columns.itertuples():
            if not np.isnan(low):
                path.append(f"{'L' if pen_is_down else 'M'}{x} {low:.0f}V{high:.0f}")
            pen_is_down = not np.isnan(low)
        return "".join(path)

    def spans(self, events: pd.DataFrame) -> list[tuple[float, float, str]]:
        spans = []
        for event in events.itertuples():
            peak = "" if np.isnan(event.peak_score) else f", peak {event.peak_score:.2f} at {_clock(event.peak, 2)}"
            left, right = self.x(event.onset), self.x(event.offset)
            spans.append((left, right - left, f"{_clock(event.onset, 2)} to {_clock(event.offset, 2)}{peak}"))
        return spans


def write_timeline(predictions: Predictions, output: Path) -> None:
    videos = [
        (name, rows) for name, rows in predictions.rows.groupby("input", sort=False) if rows["frame"].nunique() > 1
    ]
    if not videos:
        raise UserError("A timeline needs a video, and the table holds only single frames. Draw to a .png instead.")
    page = render(
        "timeline.html",
        title="Action units over time" if predictions.aus else "Expressions over time",
        has_classes=len(predictions.titles) > len(predictions.aus),
        model=predictions.sidecar.get("model"),
        videos=[_video(predictions, str(name), rows) for name, rows in videos],
        width=_WIDTH,
        height=_HEIGHT,
    )
    with atomic_path(output) as draft:
        draft.write_text(page, encoding="utf-8")


def _video(predictions: Predictions, name: str, rows: pd.DataFrame) -> dict[str, Any]:
    axis, frames = _Axis(rows), rows["frame"].nunique()
    events = find_events(rows, predictions.sidecar.get("settings", {}).get("shortest_event", 0.1))
    faces = [
        {
            "id": int(face),
            "share": len(seen) / frames,
            "reliable": seen["reliable"].mean(),
            "lanes": _lanes(predictions, axis, seen, events[events["face_id"] == face]),
        }
        for face, seen in predictions.faces(rows).groupby("face_id")
    ]
    return {"name": name, "frames": frames, "ticks": axis.ticks(), "faces": faces}


def _lanes(predictions: Predictions, axis: _Axis, seen: pd.DataFrame, events: pd.DataFrame) -> list[_Lane]:
    lanes = []
    for score, title in predictions.titles.items():
        threshold = predictions.thresholds.get(score)
        line = None if threshold is None else _HEIGHT * (1 - threshold)
        spans = axis.spans(events[events["event"] == score])
        lanes.append(_Lane(title, f"{is_shown(seen, score).mean():.0%}", axis.curve(seen, seen[score]), spans, line))
    blinks = axis.spans(events[events["event"] == "blink"])
    # Eyes are seldom more than half as high as wide, so the sum of both fills the lane.
    openness = axis.curve(seen, seen["eye_openness_left"] + seen["eye_openness_right"])
    lanes.append(_Lane("Eye openness, blinks", str(len(blinks)), openness, blinks))
    for column, label in _ANGLES.items():
        curve = axis.curve(seen, seen[column] / (2 * _ANGLE_RANGE) + 0.5)
        lanes.append(_Lane(label, f"±{_ANGLE_RANGE}°", curve, line=_HEIGHT / 2))
    return lanes


def _clock(seconds: float, places: int) -> str:
    minutes, rest = divmod(round(seconds, places), 60)
    return f"{minutes:.0f}:{rest:0{places + 3 if places else 2}.{places}f}"
