"""The bootstrap over people. A score is an array with a value for each resample."""

from typing import Any

import numpy as np

RESAMPLES = 1000


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom > 0)


def resample(people: int, seed: int) -> np.ndarray:
    """How often each person is drawn, a column a resample. Column 0 has everyone once: the score itself."""
    draws = np.random.default_rng(seed).multinomial(people, [1 / people] * people, RESAMPLES)
    return np.column_stack([np.ones(people, int), draws.T])


def summarise(samples: dict[str, np.ndarray]) -> dict[str, Any]:
    summary: dict[str, Any] = {}
    for name, values in samples.items():
        resampled = values[1:][~np.isnan(values[1:])]
        summary[name] = None if np.isnan(values[0]) else float(values[0])
        summary[f"{name}_interval"] = np.percentile(resampled, [2.5, 97.5]).tolist() if len(resampled) else None
    return summary
