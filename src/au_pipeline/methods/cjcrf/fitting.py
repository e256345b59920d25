"""Fitting the cascade stage by stage. Ridge strengths and free constraint weights come from the validation faces."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from au_pipeline.evaluation.landmarks import landmark_error
from au_pipeline.methods.cjcrf.ridge import fit_ridges
from au_pipeline.methods.cjcrf.samples import Batch, Faces, Samples
from au_pipeline.methods.cjcrf.settings import CjcrfSettings, Starts
from au_pipeline.progress import track
from au_pipeline.shape.cascade import Cascade, au_step, regress, shape_step
from au_pipeline.shape.prior import ShapePrior
from au_pipeline.training.trained import Curve

_AS_IN_PREDICTION = Starts(mirror=False, count=1, min_total=0, degrees=0, zoom=0, shift=0)


@dataclass(frozen=True)
class _Regressor:
    matrix: np.ndarray
    ridge: float


def fit_cascade(
    title: str, faces: tuple[Faces, Faces], prior: ShapePrior | None, settings: CjcrfSettings, seed: int, scratch: Path
) -> tuple[Cascade, Curve]:
    """``faces`` are those for training and for validation. With no ``prior``, it is a supervised descent method."""
    start, rng = faces[0].landmarks.mean(axis=0, dtype=float)[settings.points], np.random.default_rng(seed)
    train, validation = Samples(faces[0], settings, scratch / "train"), Samples(faces[1], settings, scratch / "held")
    train.start(start, settings.starts, rng)
    validation.start(start, _AS_IN_PREDICTION, rng)
    curve, shape_regressors, au_regressors = [_errors(train, validation) | {"epoch": 0.0}], [], []
    to_shapes, _ = _fit_regressors(train, validation, settings)
    for shape_weights, au_weights in track(settings.weights.choices(settings.stages), title, settings.stages):
        shape_weight = _best_weight(shape_weights, validation, partial(_next_shapes, to_shapes, prior), _shape_error)
        for samples in (train, validation):
            samples.set_shapes(partial(_next_shapes, to_shapes, prior, weight=shape_weight))
        # This stage's AUs and the next one's shapes are regressed on the same descriptors, so one solve gives both.
        next_to_shapes, to_aus = _fit_regressors(train, validation, settings)
        au_weight = _best_weight(au_weights, validation, partial(_next_probabilities, to_aus, prior), _au_error)
        for samples in (train, validation):
            samples.set_probabilities(partial(_next_probabilities, to_aus, prior, weight=au_weight))
        shape_regressors.append(to_shapes.matrix)
        au_regressors.append(to_aus.matrix)
        chosen = {"shape_ridge": to_shapes.ridge, "au_ridge": to_aus.ridge}
        chosen |= {"shape_weight": shape_weight, "au_weight": au_weight}
        curve.append(_errors(train, validation) | chosen | {"epoch": float(len(curve))})
        to_shapes = next_to_shapes
    cascade = Cascade(
        start=start,
        radius=settings.radius * settings.face_size,
        shape_regressors=np.array(shape_regressors),
        au_regressors=np.array(au_regressors),
        shape_weights=np.array([row["shape_weight"] for row in curve[1:]]),
        au_weights=np.array([row["au_weight"] for row in curve[1:]]),
        prior=prior,
    )
    return cascade, curve


def _fit_regressors(train: Samples, validation: Samples, settings: CjcrfSettings) -> list[_Regressor]:
    """For the shape and for the AUs, the regressor that leaves the least squared error on ``validation``."""
    candidates = fit_ridges(lambda: ((batch.descriptors, batch.residuals()) for batch in train), settings.ridges)
    errors = np.sum(
        [np.nansum((regress(batch.descriptors, candidates) - batch.residuals()) ** 2, axis=1) for batch in validation],
        axis=0,
    )
    parts = slice(2 * len(settings.points)), slice(2 * len(settings.points), None)
    best = [errors[:, columns].sum(axis=1).argmin() for columns in parts]
    return [_Regressor(candidates[n, :, columns], settings.ridges[n]) for n, columns in zip(best, parts, strict=True)]


def _next_shapes(regressor: _Regressor, prior: ShapePrior | None, batch: Batch, weight: float) -> np.ndarray:
    return shape_step(batch.shapes, regress(batch.descriptors, regressor.matrix), batch.probabilities, prior, weight)


def _next_probabilities(regressor: _Regressor, prior: ShapePrior | None, batch: Batch, weight: float) -> np.ndarray:
    return au_step(batch.probabilities, regress(batch.descriptors, regressor.matrix), batch.shapes, prior, weight)


def _shape_error(batch: Batch, shapes: np.ndarray) -> np.ndarray:
    return landmark_error(shapes, batch.truth, batch.pupils)


def _au_error(batch: Batch, probabilities: np.ndarray) -> np.ndarray:
    return (probabilities - batch.labels) ** 2


def _mean(samples: Samples, errors: Callable[[Batch], np.ndarray]) -> float:
    total, count = np.sum([(np.nansum(values), np.isfinite(values).sum()) for values in map(errors, samples)], axis=0)
    return float(total / max(count, 1))


def _best_weight(
    weights: list[float],
    validation: Samples,
    step: Callable[[Batch, float], np.ndarray],
    error: Callable[[Batch, np.ndarray], np.ndarray],
) -> float:
    if len(weights) == 1:
        return weights[0]
    return min(weights, key=lambda weight: _mean(validation, lambda batch: error(batch, step(batch, weight))))


def _errors(train: Samples, validation: Samples) -> dict[str, float]:
    return {
        "landmark_error": _mean(train, lambda batch: _shape_error(batch, batch.shapes)),
        "validation_landmark_error": _mean(validation, lambda batch: _shape_error(batch, batch.shapes)),
        "validation_au_error": _mean(validation, lambda batch: _au_error(batch, batch.probabilities)),
    }
