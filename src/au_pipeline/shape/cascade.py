"""CJCRF's cascade: regressors that move landmarks and AU probabilities in turn, each held to the prior."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from au_pipeline.shape.prior import ShapePrior
from au_pipeline.shape.sift import DenseSift

FIRST_PROBABILITY = 0.5


def regress(descriptors: np.ndarray, regressor: np.ndarray) -> np.ndarray:
    """A linear map whose last row is its bias."""
    return descriptors.astype(np.float32) @ regressor[..., :-1, :] + regressor[..., -1:, :]


def constrain(free: np.ndarray, expected: np.ndarray, weight: float) -> np.ndarray:
    """The ``v`` that minimises ``|v - free|² + weight |v - expected|²``."""
    return (free + weight * expected) / (1 + weight)


def shape_step(
    shapes: np.ndarray, step: np.ndarray, probabilities: np.ndarray, prior: ShapePrior | None, weight: float
) -> np.ndarray:
    """Take the regressor's ``step``, held towards the shape that the AU probabilities lead one to expect."""
    free = shapes + step.reshape(shapes.shape)
    return constrain(free, prior.expected_shapes(probabilities, free), weight) if prior and weight else free


def au_step(
    probabilities: np.ndarray, step: np.ndarray, shapes: np.ndarray, prior: ShapePrior | None, weight: float
) -> np.ndarray:
    """Take the regressor's ``step``, held towards the probabilities that the shape gives, and within 0 and 1."""
    free = probabilities + step
    return (constrain(free, prior.au_probabilities(shapes), weight) if prior and weight else free).clip(0, 1)


@dataclass(frozen=True)
class Cascade:
    """Shapes and ``radius`` are in crop pixels. Regressors and their constraints' weights have a row a stage."""

    start: np.ndarray
    radius: float
    shape_regressors: np.ndarray
    au_regressors: np.ndarray
    shape_weights: np.ndarray
    au_weights: np.ndarray
    prior: ShapePrior | None

    def run(self, crops: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """``(crops, points, 2)`` shapes and ``(crops, AUs)`` probabilities: at the start, then after each stage."""
        sift = DenseSift(crops, self.radius)
        shapes = np.repeat(self.start[None], len(crops), axis=0)
        probabilities = np.full((len(crops), self.au_regressors.shape[-1]), FIRST_PROBABILITY)
        descriptors = sift.at(shapes)
        yield shapes, probabilities
        for stage, (to_shapes, to_aus) in enumerate(zip(self.shape_regressors, self.au_regressors, strict=True)):
            step = regress(descriptors, to_shapes)
            shapes = shape_step(shapes, step, probabilities, self.prior, self.shape_weights[stage])
            descriptors = sift.at(shapes)
            step = regress(descriptors, to_aus)
            probabilities = au_step(probabilities, step, shapes, self.prior, self.au_weights[stage])
            yield shapes, probabilities
