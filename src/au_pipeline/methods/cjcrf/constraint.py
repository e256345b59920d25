"""Learning the constraint: the AUs' mean shapes, and the RBM by contrastive divergence."""

from copy import deepcopy

import numpy as np
from scipy.special import logit, xlogy

from au_pipeline.errors import UserError
from au_pipeline.methods.cjcrf.settings import RbmSettings
from au_pipeline.progress import track
from au_pipeline.shape.prior import ShapePrior
from au_pipeline.shape.procrustes import fit_onto, mean_shape
from au_pipeline.shape.rbm import Rbm
from au_pipeline.training.trained import Curve

# Shapes, and their AUs as 1, 0 or NaN for unknown.
Examples = tuple[np.ndarray, np.ndarray]

_CHECKS = 10
_MOST_CHECKED = 2000
_SWEEPS_FOR_UNKNOWN = 5
_SWEEPS_TO_DREAM = 100


def learn_prior(
    title: str, train: Examples, validation: Examples, settings: RbmSettings, seed: int
) -> tuple[ShapePrior, Curve, int]:
    """The prior at the epoch whose posterior has the least loss on ``validation``, the curve, and that epoch."""
    (shapes, labels), rng = train, np.random.default_rng(seed)
    prior = _untrained(shapes, labels, settings, rng)
    x, checked = prior.units(shapes), rng.permutation(len(validation[0]))[:_MOST_CHECKED]
    batches = -(-len(x) // settings.batch_size)
    epochs = min(settings.epochs, -(-settings.max_steps // batches)) if settings.max_steps else settings.epochs
    velocities = [np.zeros_like(values) for values in vars(prior.rbm).values()]
    curve, priors = [], []
    stretches = np.array_split(np.arange(1, epochs + 1), min(_CHECKS, epochs))
    for stretch in track(stretches, title, len(stretches)):
        with np.errstate(all="ignore"):
            for rows in (rows for _ in stretch for rows in np.array_split(rng.permutation(len(x)), batches)):
                ascent = contrastive_divergence(prior.rbm, x[rows], labels[rows], settings.cd_steps, rng)
                for values, velocity, slope in zip(vars(prior.rbm).values(), velocities, ascent, strict=True):
                    velocity *= settings.momentum
                    velocity += settings.learning_rate * slope
                    values += velocity
        if not np.abs(prior.rbm.shape_weights).max() < 1e3:
            raise UserError(f"The RBM diverged by epoch {stretch[-1]}. Lower rbm.learning_rate.")
        priors.append(deepcopy(prior))
        curve.append(
            {
                "epoch": float(stretch[-1]),
                "loss": _reconstruction_error(prior.rbm, x, fill_unknown(prior.rbm, x, labels, rng)),
                "validation_au_loss": _au_loss(priors[-1], validation[0][checked], validation[1][checked]),
            }
        )
    best = int(np.argmin([row["validation_au_loss"] for row in curve]))
    return priors[best], curve, int(curve[best]["epoch"])


def _untrained(shapes: np.ndarray, labels: np.ndarray, settings: RbmSettings, rng: np.random.Generator) -> ShapePrior:
    aligned = fit_onto(shapes, mean_shape(shapes))
    mean = aligned.mean(axis=0)
    au_shapes = np.array([aligned[present].mean(axis=0) if present.any() else mean for present in labels.T == 1])
    rates = au_rates(labels)
    rbm = Rbm(
        shape_weights=0.01 * rng.standard_normal((mean.size, settings.hidden), np.float32),
        au_weights=0.01 * rng.standard_normal((len(rates), settings.hidden), np.float32),
        shape_bias=np.zeros(mean.size, np.float32),
        au_bias=logit(rates).astype(np.float32),
        hidden_bias=np.zeros(settings.hidden, np.float32),
    )
    scaling = settings.spread * _scaling((aligned - mean).reshape(len(shapes), -1), settings.whitening)
    return ShapePrior(mean, au_shapes, scaling, rbm, settings.exact_up_to, settings.sweeps, settings.chains)


def au_rates(labels: np.ndarray) -> np.ndarray:
    """How often each AU is present where it is known; never 0 or 1."""
    return ((labels == 1).sum(axis=0) + 0.5) / ((~np.isnan(labels)).sum(axis=0) + 1)


def _scaling(offsets: np.ndarray, whitening: float | None) -> np.ndarray:
    """Standardises each coordinate or, with ``whitening``, each principal axis with that much variance added."""
    covariance = offsets.T @ offsets / len(offsets) + 1e-9 * np.eye(offsets.shape[1])
    if whitening is None:
        return np.diag(covariance.diagonal() ** -0.5)
    variances, axes = np.linalg.eigh(covariance)
    return axes / np.sqrt(variances + whitening * variances.mean())


def descent(rbm: Rbm, x: np.ndarray, a: np.ndarray) -> list[np.ndarray]:
    """Minus the gradient of the batch's mean free energy, in the order of the RBM's fields."""
    h = rbm.hidden_given(x, a) / len(x)
    return [x.T @ h, a.T @ h, x.mean(axis=0) - rbm.shape_bias, a.mean(axis=0), h.sum(axis=0)]


def contrastive_divergence(
    rbm: Rbm, x: np.ndarray, labels: np.ndarray, steps: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """The estimate of the log likelihood's gradient."""
    a = fill_unknown(rbm, x, labels, rng)
    return [
        data - dreamt
        for data, dreamt in zip(descent(rbm, x, a), descent(rbm, *_dream(rbm, x, a, steps, rng)), strict=True)
    ]


def fill_unknown(rbm: Rbm, x: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw each unknown AU given the shape and the known AUs, which sums it out of the likelihood."""
    unknown = np.isnan(labels)
    if not unknown.any():
        return labels
    h = rbm.hidden_given(x, np.nan_to_num(labels))
    for _ in range(_SWEEPS_FOR_UNKNOWN):
        a = np.where(unknown, _draw(rbm.aus_given(_draw(h, rng)), rng), labels)
        h = rbm.hidden_given(x, a)
    return a


def dreamt_aus(prior: ShapePrior, examples: Examples, seed: int) -> np.ndarray:
    """AU states drawn from the RBM itself, by free chains that start at the examples."""
    x, rng = prior.units(examples[0]), np.random.default_rng(seed)
    return _dream(prior.rbm, x, fill_unknown(prior.rbm, x, examples[1], rng), _SWEEPS_TO_DREAM, rng)[1]


def _dream(rbm: Rbm, x: np.ndarray, a: np.ndarray, steps: int, rng: np.random.Generator) -> Examples:
    for _ in range(steps):
        h = _draw(rbm.hidden_given(x, a), rng)
        x, a = rbm.shape_given(h) + rng.standard_normal(x.shape, np.float32), _draw(rbm.aus_given(h), rng)
    return x, a


def _draw(probabilities: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (rng.random(probabilities.shape, np.float32) < probabilities).astype(np.float32)


def _au_loss(prior: ShapePrior, shapes: np.ndarray, labels: np.ndarray) -> float:
    q = prior.au_probabilities(shapes).clip(1e-4, 1 - 1e-4)
    return float(-np.nanmean(xlogy(labels, q) + xlogy(1 - labels, 1 - q)))


def _reconstruction_error(rbm: Rbm, x: np.ndarray, a: np.ndarray) -> float:
    return float(np.mean((rbm.shape_given(rbm.hidden_given(x, a)) - x) ** 2))
