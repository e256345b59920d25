"""The difference between two models on the same frames. Each resample gives both the same people."""

from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.evaluation.bootstrap import resample, summarise
from au_pipeline.evaluation.tally import Tally, mean_f1, tally

GAIN = "f1_gain"
SWAPS = 9999

_CELLS_AT_ONCE = 2_000_000


def f1_gain(predictions: pd.DataFrame, reference: pd.DataFrame, seed: int) -> dict[str, Any]:
    """How far the mean F1 of pooled out-of-fold rows is above the reference's, with its interval."""
    return summarise({GAIN: resampled_gain(tally(predictions), tally(reference), seed)})


def resampled_gain(one: Tally, reference: Tally, seed: int) -> np.ndarray:
    if one.labels != reference.labels:
        raise ValueError("A paired difference needs the same frames, with the same labels.")
    weights = resample(len(one.people), seed).T
    own, other = (mean_f1(np.tensordot(weights, np.array(each.counts, float), 1)) for each in (one, reference))
    return own - other


def paired_p_value(one: Tally, other: Tally, seed: int) -> float | None:
    """Two-sided: how often swapping the two models' answers, person by person, gives so large a difference.

    Few people are swapped in every way, and one person gives None.
    """
    from scipy.stats import permutation_test  # slow to import

    if (people := len(one.people)) < 2:
        return None
    counts = np.array([*one.counts, *other.counts], np.int32)

    def difference(first: np.ndarray, second: np.ndarray, axis: int) -> np.ndarray:
        totals = counts[first].sum(axis=-3)
        return mean_f1(totals) - mean_f1(counts.sum(axis=0) - totals)

    rows, batch = np.arange(2 * people).reshape(2, people), 1 + _CELLS_AT_ONCE // counts.size
    options = {"permutation_type": "samples", "vectorized": True, "n_resamples": SWAPS, "batch": batch, "rng": seed}
    return float(permutation_test(rows, difference, **options).pvalue)
