"""Hysteresis, so that a camera's noise cannot switch an AU that rests near its threshold."""

import numpy as np

from au_pipeline.bundle.manifest import Manifest

_CLEARANCE = 1e-3  # survives float32 and a CSV's rounding


class Hold:
    """It moves the probability and not the presence, so an AU is still present just when it reaches its threshold."""

    def __init__(self, manifest: Manifest) -> None:
        self._places = np.array([manifest.outputs.index(au) for au in manifest.thresholds], int)
        self._thresholds = np.array(list(manifest.thresholds.values()))
        self._margin = manifest.hold

    def apply(self, values: np.ndarray, was_on: np.ndarray | None) -> np.ndarray:
        """Keep each AU of one face's values that has only just crossed on its old side. Return which are on."""
        above = values[self._places] - self._thresholds
        is_on = above >= 0
        if was_on is not None and (held := (is_on != was_on) & (np.abs(above) < self._margin)).any():
            values[self._places[held]] = (self._thresholds + np.where(was_on, _CLEARANCE, -_CLEARANCE))[held]
            is_on ^= held
        return is_on
