"""Which rows go into which step."""

from functools import lru_cache

import numpy as np


@lru_cache(maxsize=8)
def _shuffled(count: int, seed: int, lap: int) -> np.ndarray:
    return np.random.default_rng([seed, lap]).permutation(count)


def batch_rows(count: int, batch_size: int, step: int, seed: int) -> np.ndarray:
    """The step's share of an endless series of shuffles. It has no state, so a run can resume at any step."""
    laps, places = np.divmod(step * batch_size + np.arange(batch_size), count)
    return np.concatenate([_shuffled(count, seed, lap)[places[laps == lap]] for lap in np.unique(laps)])
