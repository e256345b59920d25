"""Which frames of a video to use."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from au_pipeline.errors import UserError

T = TypeVar("T")

_STAMP_ROUNDING = 0.001  # Matroska keeps times to the millisecond


@dataclass(frozen=True)
class Selection:
    """Frames from ``start`` up to but not including ``end``, in seconds, and at most ``fps`` of them a second."""

    start: float = 0.0
    end: float | None = None
    fps: float | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.start < math.inf:
            raise UserError(f"The start is {self.start:g}. Give seconds from 0 up.")
        if self.end is not None and not self.start < self.end < math.inf:
            raise UserError(f"The end ({self.end:g} s) must come after the start ({self.start:g} s).")
        if self.fps is not None and not 0 < self.fps < math.inf:
            raise UserError(f"The fps is {self.fps:g}. Give a number above 0.")

    def pick(self, frames: Iterable[tuple[int, float, T]]) -> Iterator[tuple[int, float, T]]:
        """The wanted ``(index, seconds, frame)`` items.

        ``fps`` takes the first frame of each period counted from time 0, so an excerpt takes those the whole does.
        """
        last_period = None
        for index, seconds, frame in frames:
            time = seconds + _STAMP_ROUNDING
            if self.end is not None and time >= self.end:
                return
            period = math.floor(time * self.fps) if self.fps else index
            if period != last_period and (time >= self.start or not self.start):
                yield index, seconds, frame
            last_period = period

    def count_in(self, seconds: float, rate: float) -> int:
        """About how many frames this takes from a video of the given length and frame rate."""
        return max(1, round((min(seconds, self.end or seconds) - self.start) * min(rate, self.fps or rate)))


EVERY_FRAME = Selection()
