"""Which examples go into a batch."""

import numpy as np
import pandas as pd

from au_pipeline.ensembles.open_model.examples.shards import COPY, MOVED, ORIGINAL, RENDERED
from au_pipeline.ensembles.open_model.examples.targets import PRESENCE
from au_pipeline.ensembles.open_model.settings import Mix

_RARE_BELOW = 0.1


def sampling_weights(examples: pd.DataFrame, mix: Mix) -> np.ndarray:
    """How often each example is drawn."""
    presence, kinds = examples[PRESENCE], examples["kind"].replace(COPY, ORIGINAL)
    rare = presence[kinds == ORIGINAL].mean() < _RARE_BELOW
    shows_rare = (kinds == ORIGINAL) & (presence.loc[:, rare] == 1).any(axis=1)
    weights = 1 + (mix.rare_weight - 1) * shows_rare
    shares = kinds.map({ORIGINAL: mix.photographs, MOVED: mix.moved, RENDERED: mix.rendered})
    return (shares * weights / weights.groupby(kinds).transform("sum")).to_numpy()


class Pairs:
    """Draws two views of one photograph, or else two unrelated examples. Copies must come just after their original."""

    def __init__(self, examples: pd.DataFrame, mix: Mix) -> None:
        weights, is_original = sampling_weights(examples, mix), (examples["kind"] == ORIGINAL).to_numpy()
        self._is_photograph = is_original | (examples["kind"] == COPY).to_numpy()
        self._any, self._made = weights.cumsum(), (weights * ~self._is_photograph).cumsum()
        self._original = np.maximum.accumulate(is_original * np.arange(len(examples)))
        self._views = np.bincount(self._original, self._is_photograph)[self._original]

    def draw(self, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For ``(pairs, 2)`` values in [0, 1): the rows, pair after pair, and which pairs are of one photograph."""
        one, other = chances.astype(float).T
        first = np.searchsorted(self._any, one * self._any[-1], "right")
        twin = self._original[first] + (other * self._views[first]).astype(int)
        stranger = np.searchsorted(self._made, other * self._made[-1], "right")
        are_twins = self._is_photograph[first]
        return np.column_stack([first, np.where(are_twins, twin, stranger)]).ravel(), are_twins
