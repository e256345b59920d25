"""Which earlier frame a frame follows at a model's own frame rate. Training and prediction both ask here."""

import math
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

_SAME_RATE = 0.1  # frames this near one period apart follow each other: 29.97 is 30, and stamps are rounded


@dataclass(frozen=True)
class Memory:
    """A part that sees the last ``frames`` frames of a face, at ``frame_rate`` a second."""

    frame_rate: float
    frames: int


class History(Generic[T]):
    """What was kept for one unbroken track's recent frames.

    Time is cut into periods of one model frame. A frame follows the frame of the period before that is nearest
    to one period back, so each frame of a faster video ends a clip of its own. In a slower video, a frame also
    stands for the periods that have none.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._kept: list[tuple[float, T]] = []

    def before(self, seconds: float) -> tuple[T | None, int]:
        """What the frame follows, or None if it opens a clip, and for how many model frames it stands."""
        now = seconds * self._memory.frame_rate
        if self._kept and abs(now - self._kept[-1][0] - 1) < _SAME_RATE:
            self._kept = self._kept[-1:]
            return self._kept[0][1], 1
        earlier = [(time, item) for time, item in self._kept if _period(time) < _period(now)]
        if not earlier:
            return None, 1
        last = _period(earlier[-1][0])
        steps = _period(now) - last
        if steps >= self._memory.frames:
            return None, 1
        self._kept = [(time, item) for time, item in self._kept if _period(time) >= last]
        candidates = [(time, item) for time, item in earlier if _period(time) == last]
        return min(candidates, key=lambda kept: abs(kept[0] + steps - now))[1], steps

    def keep(self, seconds: float, item: T) -> None:
        now = seconds * self._memory.frame_rate
        recent = [(time, kept) for time, kept in self._kept if 0 <= now - time < self._memory.frames]
        self._kept = [*recent, (now, item)]


def _period(time: float) -> int:
    """Just off rounding, so that a video at twice the rate has no frame on a border."""
    return math.floor(time + 0.45)
