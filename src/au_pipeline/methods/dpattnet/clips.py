"""Which frames make each clip, and runs of neighbouring clips."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from au_pipeline.bundle.history import History, Memory

NO_TARGET = -1


@dataclass(frozen=True)
class Runs:
    """Rows of a table of frames. ``targets`` has the row that each of a run's clips scores, or ``NO_TARGET``."""

    sequences: np.ndarray  # (runs, clip frames + (length - 1) * spacing)
    targets: np.ndarray  # (runs, length)


class Clips:
    """The frames of a table as chains of steps at the model's frame rate, just as `predict` would meet them.

    The table is in order, with ``seconds``, and with ``opens_track`` where no clip may reach further back.
    """

    def __init__(self, frames: pd.DataFrame, memory: Memory) -> None:
        self._frames, self._tracks = memory.frames, frames["opens_track"].cumsum().to_numpy()
        rows: list[int] = []
        previous: list[int] = []
        self._last_steps = np.empty(len(frames), int)
        history = History[int](memory)
        for row, (seconds, opens) in enumerate(zip(frames["seconds"], frames["opens_track"], strict=True)):
            history = History[int](memory) if opens else history
            step, repeats = history.before(seconds)
            for _ in range(repeats):
                previous.append(len(rows) if step is None else step)  # a first frame follows itself
                step = len(rows)
                rows.append(row)
            self._last_steps[row] = len(rows) - 1
            history.keep(seconds, len(rows) - 1)
        self._rows, self._previous = np.array(rows), previous

    def runs(self, wanted: np.ndarray, length: int, spacing: int = 1, shift: int = 0) -> Runs:
        """Runs of ``length`` clips, ``spacing`` steps apart, in which each wanted row is a target once.

        ``shift`` shortens a track's last, and moves the rest.
        """
        waiting = np.zeros(len(self._rows), bool)
        waiting[self._last_steps[wanted]] = True
        sequences, targets, track = [], [], None
        for last in np.flatnonzero(waiting)[::-1].tolist():
            if not waiting[last]:
                continue
            steps = [last]
            while len(steps) < self._frames + (length - 1) * spacing:
                steps.append(self._previous[steps[-1]])
            taken = length - shift * (track != self._tracks[self._rows[last]])
            track, scored = self._tracks[self._rows[last]], [NO_TARGET] * length
            for place, step in enumerate(steps[::spacing][:taken]):
                if waiting[step]:
                    scored[place], waiting[step] = self._rows[step], False
            sequences.append(self._rows[steps[::-1]])
            targets.append(scored[::-1])
        return Runs(np.array(sequences), np.array(targets))


def usual_frame_rate(frames: pd.DataFrame) -> float | None:
    """The median over videos, or None if none has two frames."""
    videos = frames.groupby("video")[["slot", "seconds"]]
    spans = (videos.max() - videos.min()).query("seconds > 0")
    return round(float((spans["slot"] / spans["seconds"]).quantile(0.5, "lower")), 2) if len(spans) else None
