"""Ridge regression from normal equations, summed batch by batch, so that memory does not depend on the rows."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.blas import ssyrk

# Gives the same (features, targets) batches at each call. A target that is NaN is unknown.
Batches = Callable[[], Iterable[tuple[np.ndarray, np.ndarray]]]


def fit_ridges(batches: Batches, strengths: Sequence[float]) -> np.ndarray:
    """``(strengths, features + 1, targets)`` regressors, whose last row is a bias that is not penalised.

    A strength of 1 adds the features' mean variance to each one's. Each target is fitted to the rows that know it.
    """
    features, targets = (array.shape[1] for array in next(iter(batches())))
    gram, cross = np.zeros((features + 1,) * 2, order="F"), np.zeros((features + 1, targets))
    gaps, unknown = [hashlib.sha256() for _ in range(targets)], np.zeros(targets, int)
    for x, y in batches():
        rows, missing = _with_ones(x), np.isnan(y)
        gram += _upper_gram(rows)
        cross += rows.T @ np.where(missing, 0, y).astype(np.float32)
        unknown += missing.sum(axis=0)
        for gap, column in zip(gaps, missing.T, strict=True):
            gap.update(column.tobytes())

    # Targets that are unknown in the same rows share their equations.
    alike = defaultdict(list)
    for target in np.flatnonzero(unknown < gram[-1, -1]).tolist():
        alike[gaps[target].digest()].append(target)
    regressors = np.zeros((len(strengths), features + 1, targets), np.float32)
    for group in alike.values():
        known = _without_unknown(gram, batches, group[0]) if unknown[group[0]] else gram
        regressors[..., group] = _solve(known, cross[:, group], strengths)
    return regressors


def _with_ones(x: np.ndarray) -> np.ndarray:
    return np.hstack([x, np.ones((len(x), 1))], dtype=np.float32)


def _upper_gram(rows: np.ndarray) -> np.ndarray:
    return ssyrk(1.0, rows.T)


def _without_unknown(gram: np.ndarray, batches: Batches, target: int) -> np.ndarray:
    gram = gram.copy(order="F")
    for x, y in batches():
        if (missing := np.isnan(y[:, target])).any():
            gram -= _upper_gram(_with_ones(x[missing]))
    return gram


def _solve(gram: np.ndarray, cross: np.ndarray, strengths: Sequence[float]) -> np.ndarray:
    """Centring frees the bias. Only the upper triangle of ``gram`` is read."""
    count, sums = gram[-1, -1], gram[:-1, -1]
    # Once centred, the equations are well enough conditioned for single precision, which is twice as fast.
    scatter = np.empty((len(sums),) * 2, np.float32, order="F")
    for column, mean in enumerate(sums / count):
        scatter[:, column] = gram[:-1, column] - sums * mean
    centred = (cross[:-1] - np.outer(sums, cross[-1] / count)).astype(np.float32)
    variance, regressors = max(scatter.diagonal().mean(), 1e-6), []
    for strength in strengths:
        penalised = scatter.copy(order="F")
        penalised[np.diag_indices_from(penalised)] += strength * variance
        slopes = cho_solve(cho_factor(penalised, overwrite_a=True, check_finite=False), centred, check_finite=False)
        regressors.append(np.vstack([slopes, (cross[-1] - sums @ slopes) / count]))
    return np.array(regressors)
