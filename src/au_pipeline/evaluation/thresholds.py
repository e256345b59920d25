"""A decision threshold per AU, tuned on validation people."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

from au_pipeline.evaluation.metrics import f1_from_counts

_STEP = 0.05
_LOGITS = np.arange(-140, 141) * _STEP
_SMOOTHING_LOGITS = 0.5


def tune_threshold(probability: np.ndarray, truth: np.ndarray) -> float:
    """The threshold with the best F1, or 0.5 unless both classes occur. NaN in ``truth`` is unknown.

    F1 is smoothed over neighbouring thresholds first: with few people, its highest spike is mostly luck.
    """
    positive, negative = np.sort(probability[truth == 1]), np.sort(probability[truth == 0])
    if not len(positive) or not len(negative):
        return 0.5
    candidates = expit(_LOGITS)
    misses = np.searchsorted(positive, candidates)
    false_alarms = len(negative) - np.searchsorted(negative, candidates)
    f1 = f1_from_counts(len(positive) - misses, false_alarms, misses)
    smooth = gaussian_filter1d(f1, _SMOOTHING_LOGITS / _STEP, mode="nearest")
    best = np.flatnonzero(smooth >= smooth.max() - 1e-9)
    return float(candidates[best[len(best) // 2]])
