"""The difference in F1 between two models on the same frames. Each resample gives both the same people."""

from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.evaluation.bootstrap import resample, summarise
from au_pipeline.evaluation.metrics import weighted_f1
from au_pipeline.evaluation.out_of_fold import KEYS
from au_pipeline.facs import au_columns

GAIN = "f1_gain"


def f1_gain(predictions: pd.DataFrame, reference: pd.DataFrame, seed: int) -> dict[str, Any]:
    """How far the mean F1 of pooled out-of-fold rows is above the reference's, with its interval."""
    if not predictions[KEYS].equals(reference[KEYS]):
        raise ValueError("A paired difference needs the same frames in the same order.")
    person, people = pd.factorize(predictions["subject"], sort=True)
    weights = resample(len(people), seed)
    return summarise({GAIN: _mean_f1(predictions, person, weights) - _mean_f1(reference, person, weights)})


def _mean_f1(predictions: pd.DataFrame, person: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scores = {}
    for au in au_columns(predictions):
        known = predictions[f"{au}_true"].notna().to_numpy()
        called, truth = (predictions[f"{au}_{kind}"][known].to_numpy(bool) for kind in ("present", "true"))
        scores[au] = weighted_f1(called, truth, person[known], weights)
    return pd.DataFrame(scores).mean(axis=1).to_numpy()
