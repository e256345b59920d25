"""A running mean and hysteresis, so that a camera's noise cannot switch an AU that rests near its threshold."""

import math
from typing import NamedTuple

import numpy as np

from au_pipeline.bundle.manifest import Manifest

_CLEARANCE = 1e-3  # survives float32 and a CSV's rounding
_LEAP = 0.8  # a probability that moves this far in a frame, as in a blink, is followed at once


class Held(NamedTuple):
    """One face's AUs as of a time."""

    seconds: float
    means: np.ndarray
    is_on: np.ndarray


class Hold:
    """It moves the probability and not the presence, so an AU is still present just when it reaches its threshold."""

    def __init__(self, manifest: Manifest) -> None:
        self._places = np.array([manifest.outputs.index(au) for au in manifest.thresholds], int)
        self._thresholds = np.array(list(manifest.thresholds.values()))
        self._margin, self._settling = manifest.hold, manifest.settling_seconds

    def apply(self, values: np.ndarray, seconds: float, before: Held | None) -> Held:
        """Steady the AUs among one face's values, and keep each that has only just crossed on its old side."""
        means = values[self._places]
        if before is None:
            return Held(seconds, means, means >= self._thresholds)
        if self._settling and seconds > before.seconds:
            moves = means - before.means
            least = 1 - math.exp((before.seconds - seconds) / self._settling)
            values[self._places] = means = before.means + moves * np.clip(np.square(moves / _LEAP) ** 2, least, 1)
        above = means - self._thresholds
        is_on = above >= 0
        if (held := (is_on != before.is_on) & (np.abs(above) < self._margin)).any():
            values[self._places[held]] = (self._thresholds + np.where(before.is_on, _CLEARANCE, -_CLEARANCE))[held]
            is_on ^= held
        return Held(seconds, means, is_on)
