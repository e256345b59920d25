"""Fusion's weights and thresholds, from validation people. Labels are ``(frames, AUs)``, with NaN for unknown."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import Bounds, minimize

from au_pipeline.evaluation.metrics import f1_from_counts
from au_pipeline.shape.fusion import weigh

_GROUPS = 5
_BIAS_HOLD = 0.1  # AUs differ in how common they are, so a bias is held more loosely than a weight


def fit_weights(opinions: np.ndarray, labels: np.ndarray, shrinkage: float) -> np.ndarray:
    """Logistic regression for each AU, held towards the one regression that fits all AUs. No weight is negative.

    A few people cannot settle each AU's weights alone.
    """
    count = opinions.shape[2]
    shared = _logistic(opinions.reshape(-1, 1, count), labels.reshape(-1, 1), np.zeros((1, count)), np.ones(count))
    holds = shrinkage * np.append(np.ones(count - 1), _BIAS_HOLD)
    return _logistic(opinions, labels, shared.repeat(labels.shape[1], axis=0), holds)


def choose_shrinkage(
    opinions: np.ndarray, labels: np.ndarray, people: np.ndarray, candidates: Sequence[float]
) -> float:
    """The candidate whose weights do best on people they were not fitted to; with one person, the firmest."""
    groups = np.unique(people, return_inverse=True)[1] % _GROUPS
    if not groups.any():
        return max(candidates)

    def held_out_loss(shrinkage: float) -> float:
        held = (groups == group for group in np.unique(groups))
        return sum(_loss(opinions[h], labels[h], fit_weights(opinions[~h], labels[~h], shrinkage)) for h in held)

    return min(candidates, key=held_out_loss)


def calibrated_threshold(probability: np.ndarray, truth: np.ndarray) -> float:
    """Half the best F1, or NaN unless both classes occur.

    For calibrated probabilities that threshold has the best expected F1, and the best F1 varies far less between
    samples of people than the threshold that reaches it.
    """
    known = ~np.isnan(truth)
    ranked = truth[known][np.argsort(-probability[known], kind="stable")]
    if ranked.all() or not ranked.any():
        return np.nan
    hits = ranked.cumsum(dtype=float)
    return float(f1_from_counts(hits, np.arange(1, len(hits) + 1) - hits, hits[-1] - hits).max() / 2)


def fill_thresholds(thresholds: dict[str, float]) -> dict[str, float]:
    """An AU with none takes the mean of the others'. At 0.5, weak parts would never call it present."""
    known = [value for value in thresholds.values() if not np.isnan(value)] or [0.5]
    return {au: float(np.mean(known)) if np.isnan(value) else value for au, value in thresholds.items()}


def _loss(opinions: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    odds = (opinions * weights).sum(axis=2)
    return float(np.nansum(np.logaddexp(0, odds) - labels * odds))


def _logistic(opinions: np.ndarray, labels: np.ndarray, centre: np.ndarray, holds: np.ndarray) -> np.ndarray:
    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(centre.shape)
        errors, pull = np.nan_to_num(weigh(opinions, weights) - labels), holds * (weights - centre)
        slope = np.einsum("fa,fao->ao", errors, opinions) + pull
        return _loss(opinions, labels, weights) + (pull * (weights - centre)).sum() / 2, slope.ravel()

    lowest = np.zeros_like(centre)
    lowest[:, -1] = -np.inf
    return minimize(objective, centre.ravel(), jac=True, bounds=Bounds(lowest.ravel())).x.reshape(centre.shape)
