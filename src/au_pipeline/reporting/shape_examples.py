"""What CJCRF's pages draw. It needs no plotting library, so that the pipeline's wiring can import it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Constraint:
    """A fold's prior. ``labels`` are its training frames' AUs, and ``dreamt`` are AUs drawn from the RBM."""

    aus: list[str]
    points: list[int]
    mean: np.ndarray
    au_shapes: np.ndarray
    labels: np.ndarray
    dreamt: np.ndarray


@dataclass(frozen=True)
class FittedFaces:
    """Crops, with ``(faces, points, 2)`` shapes in their pixels."""

    points: list[int]
    crops: np.ndarray
    start: np.ndarray
    fitted: np.ndarray
    truth: np.ndarray
