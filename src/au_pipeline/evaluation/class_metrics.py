"""Accuracy, recall and the confusion matrix of expressions, with 95% intervals from a bootstrap over people."""

from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.evaluation.bootstrap import ratio, resample, summarise
from au_pipeline.evaluation.out_of_fold import TRUE_EXPRESSION


def score_classes(predictions: pd.DataFrame, seed: int) -> dict[str, Any]:
    """Scores of pooled out-of-fold rows. The baseline always names their commonest class.

    ``confusion`` counts each true class, by row, against what it was called; its last column has no face.
    """
    person, people = pd.factorize(predictions["subject"], sort=True)
    weights = resample(len(people), seed)
    truth, called = predictions[TRUE_EXPRESSION], predictions[EXPRESSION]
    classes = pd.Index(sorted({*truth, *called.dropna()}))
    true, said = classes.get_indexer(truth), classes.get_indexer(called)

    def totals(rows: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """``(classes, resamples)`` counts of the rows."""
        counts = np.zeros((len(classes), len(people)))
        np.add.at(counts, (kinds[rows], person[rows]), 1)
        return counts @ weights

    frames, hits, calls = totals(true >= 0, true), totals(true == said, true), totals(said >= 0, said)
    recall, precision = ratio(hits, frames), ratio(hits, calls)
    means = {
        "accuracy": hits.sum(axis=0) / frames.sum(axis=0),
        "mean_recall": np.nanmean(recall, axis=0),
        "baseline_accuracy": frames[frames[:, 0].argmax()] / frames.sum(axis=0),
        "baseline_mean_recall": 1 / (frames > 0).sum(axis=0),
    }
    per_class = {
        name: summarise({"recall": recall[place], "precision": precision[place]}) | {"frames": int(frames[place, 0])}
        for place, name in enumerate(classes)
    }
    confusion = np.zeros((len(classes), len(classes) + 1), int)
    np.add.at(confusion, (true, said), 1)  # no face is -1
    return {"mean": summarise(means), "per_au": {}, "per_class": per_class, "confusion": confusion.tolist()}
