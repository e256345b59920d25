"""Which rows, and which random numbers, go into which step."""

from functools import lru_cache

import numpy as np

_DRAWS = 1  # keeps a step's random numbers apart from those of the lap with its number


@lru_cache(maxsize=8)
def _shuffled(count: int, seed: int, lap: int) -> np.ndarray:
    return np.random.default_rng([seed, lap]).permutation(count)


class Draw:
    """A share of one step's batch of ``size`` samples. It has no past, so a run can resume at any step.

    Every share draws for the whole batch and keeps its ``own`` part, so a batch is the same however it is shared.
    """

    def __init__(self, seed: int, step: int, size: int, own: slice = slice(None)) -> None:
        self.seed, self.step, self.size, self.own = seed, step, size, own
        self.random = np.random.default_rng([seed, step, _DRAWS])

    def batch_rows(self, count: int) -> np.ndarray:
        """The whole batch's part of an endless series of shuffles of ``count`` rows."""
        laps, places = np.divmod(self.step * self.size + np.arange(self.size), count)
        return np.concatenate([_shuffled(count, self.seed, lap)[places[laps == lap]] for lap in np.unique(laps)])

    def rows(self, count: int) -> np.ndarray:
        return self.batch_rows(count)[self.own]

    def uniform(self, *shape: int) -> np.ndarray:
        """Values in [0, 1), of this shape for each of the share's samples."""
        return self.random.random((self.size, *shape), np.float32)[self.own]
