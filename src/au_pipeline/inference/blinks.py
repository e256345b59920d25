"""Blinks: brief, sudden closures of both eyes."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from au_pipeline.inference.columns import BLINK, FACE_ID, OPENNESS, Scored

_SHARE_OF_OPEN = 0.6
_SECONDS_TO_CLOSE = 0.25
_LONGEST_BLINK = 0.5


def with_blinks(frames: Iterable[Scored]) -> Iterator[Scored]:
    """Fill ``blink``. A frame is held back only while it is unknown whether closed eyes will soon open."""
    eyes: dict[float, _Eyes] = {}
    waiting: deque[Scored] = deque()
    for frame in frames:
        eyes = {row[FACE_ID]: eyes.get(row[FACE_ID], _Eyes()).see(row, frame.timestamp) for row in frame.faces}
        waiting.append(frame)
        undecided = max((len(pair.closed_rows) for pair in eyes.values()), default=0)
        while len(waiting) > undecided:
            yield waiting.popleft()
    yield from waiting


@dataclass
class _Eyes:
    """One face's eyes. They are judged against the moment before, so that narrow eyes are not taken for closed."""

    recent: deque[tuple[float, float]] = field(default_factory=deque)
    closed_rows: list[np.ndarray] = field(default_factory=list)
    closed_at: float = 0
    closed_below: float = 0

    def see(self, row: np.ndarray, seconds: float) -> "_Eyes":
        openness = sum(row[OPENNESS].tolist()) / 2
        row[BLINK] = 0
        while self.recent and abs(seconds - self.recent[0][0]) > _SECONDS_TO_CLOSE:
            self.recent.popleft()
        if not self.closed_rows:
            self.closed_at = seconds
            self.closed_below = _SHARE_OF_OPEN * max((earlier for _, earlier in self.recent), default=0)
        if abs(seconds - self.closed_at) > _LONGEST_BLINK:
            self.closed_rows = []
        elif openness < self.closed_below:
            self.closed_rows.append(row)
        else:
            while self.closed_rows:
                self.closed_rows.pop()[BLINK] = 1
        self.recent.append((seconds, openness))
        return self
