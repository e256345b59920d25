"""Whose face, and which expression, a generated picture shows, by judges that know nothing of its generator."""

import numpy as np
from skimage.feature import hog
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

_CELLS_A_SIDE = 12
_INVERSE_PENALTY = 0.01


class Judge:
    """Logistic regression on histograms of gradients, fitted to real ``(n, size, size)`` grey pictures."""

    def __init__(self, pictures: np.ndarray, names: np.ndarray) -> None:
        self._model = make_pipeline(StandardScaler(), LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000))
        self._model.fit(_describe(pictures), names)

    def name(self, pictures: np.ndarray) -> np.ndarray:
        return self._model.predict(_describe(pictures))


def _describe(pictures: np.ndarray) -> np.ndarray:
    cell = pictures.shape[-1] // _CELLS_A_SIDE
    return np.stack([hog(picture, 9, (cell, cell), (2, 2)) for picture in pictures])
