"""Whose face, and which expression, a generated picture shows, by judges that know nothing of its generator."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from skimage.feature import hog
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

_CELLS_A_SIDE = 12
_INVERSE_PENALTY = 0.01


class Labelled(NamedTuple):
    pictures: np.ndarray  # (n, size, size), grey
    names: np.ndarray

    def take(self, rows: np.ndarray) -> "Labelled":
        return Labelled(self.pictures[rows], self.names[rows])


class Judge:
    """Logistic regression on histograms of gradients, fitted to real pictures."""

    def __init__(self, real: Labelled) -> None:
        learner = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000) if len({*real.names}) > 1 else DummyClassifier()
        self._model = make_pipeline(StandardScaler(), learner).fit(_describe(real.pictures), real.names)

    def scores(self, what: str, painted: np.ndarray, given: Labelled) -> dict[str, float | None]:
        """How often it finds the given name in the painted pictures, in the given ones, and by always guessing one."""
        return {
            what: float(self._model.score(_describe(painted), given.names)),
            f"{what}_on_real": float(self._model.score(_describe(given.pictures), given.names)),
            f"{what}_chance": float(pd.Series(given.names).value_counts(normalize=True).max()),
        }


def _describe(pictures: np.ndarray) -> np.ndarray:
    cell = pictures.shape[-1] // _CELLS_A_SIDE
    return np.stack([hog(picture, 9, (cell, cell), (2, 2)) for picture in pictures])


def score_transfers(
    transfer: Callable[[np.ndarray, np.ndarray], np.ndarray],
    faces: Labelled,
    expressions: Labelled,
    judge: Judge,
    seed: int,
) -> dict[str, float | None]:
    """Paint each expression on a random face, and ask ``judge`` for the expression and a new one for the person.

    That one learns from every other picture of each person, and the rest are painted on. It needs two people
    with two pictures.
    """
    is_painted = pd.Series(faces.names).groupby(faces.names).cumcount().to_numpy() % 2 == 1
    can_judge = len({*faces.names[is_painted]}) > 1
    choices = np.flatnonzero(is_painted | (not can_judge))
    given = faces.take(np.random.default_rng(seed).choice(choices, len(expressions.names)))
    painted = transfer(given.pictures, expressions.pictures)
    scores = judge.scores("expression", painted, expressions)
    if not can_judge:
        return scores | dict.fromkeys(["person", "person_on_real", "person_chance"])
    return scores | Judge(faces.take(~is_painted)).scores("person", painted, given)
