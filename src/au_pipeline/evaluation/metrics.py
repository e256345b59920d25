"""F1 and ROC AUC per AU, with 95% intervals from a bootstrap over people."""

from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.corpora.frame_table import GROUP, group_columns
from au_pipeline.evaluation.bootstrap import ratio, resample, summarise
from au_pipeline.evaluation.class_metrics import score_classes
from au_pipeline.evaluation.out_of_fold import TRUE_EXPRESSION
from au_pipeline.facs import au_columns

_CELLS_AT_ONCE = 4_000_000


def f1_from_counts(hits: np.ndarray, false_alarms: np.ndarray, misses: np.ndarray) -> np.ndarray:
    """F1; NaN where nothing is present and nothing is called present."""
    return ratio(2 * hits, 2 * hits + false_alarms + misses)


def weighted_f1(called: np.ndarray, truth: np.ndarray, person: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """F1 for each column of the ``(people, resamples)`` weights."""
    cases = (called & truth, called & ~truth, ~called & truth)
    return f1_from_counts(*(np.bincount(person[case], minlength=len(weights)) @ weights for case in cases))


def weighted_auc(score: np.ndarray, truth: np.ndarray, person: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that a positive outscores a negative, ties counting half, for each column of weights."""
    order = np.argsort(score[~truth])
    negatives, negative_people = score[~truth][order], person[~truth][order]
    below, up_to = (np.searchsorted(negatives, score[truth], side) for side in ("left", "right"))
    areas = []
    for block in np.array_split(weights, 1 + len(score) * weights.shape[1] // _CELLS_AT_ONCE, axis=1):
        running = np.pad(block[negative_people].cumsum(axis=0), ((1, 0), (0, 0)))
        positive = block[person[truth]]
        wins = (positive * (running[below] + running[up_to])).sum(axis=0) / 2
        areas.append(ratio(wins, positive.sum(axis=0) * running[-1]))
    return np.concatenate(areas)


def mean_over_people(scores: pd.DataFrame, seed: int) -> dict[str, Any]:
    """The mean and interval of each column of a table that has a row a person."""
    if scores.empty:
        return summarise({name: np.array([np.nan]) for name in scores})
    weights = resample(len(scores), seed) / len(scores)
    return summarise({name: scores[name].to_numpy() @ weights for name in scores})


def score_predictions(predictions: pd.DataFrame, seed: int) -> dict[str, Any]:
    """``mean`` and ``per_au`` scores of pooled out-of-fold rows, or those of expressions. An undefined one is None."""
    if TRUE_EXPRESSION in predictions:
        return score_classes(predictions, seed)
    person, people = pd.factorize(predictions["subject"], sort=True)
    weights = resample(len(people), seed)
    samples, per_au = {}, {}
    for au in au_columns(predictions):
        known = predictions[f"{au}_true"].notna().to_numpy()
        truth, called = (predictions[f"{au}_{kind}"][known].to_numpy(bool) for kind in ("true", "present"))
        probability = predictions[au].to_numpy()[known]
        sample = (truth, person[known], weights)
        samples[au] = {
            "f1": weighted_f1(called, *sample),
            "f1_at_half": weighted_f1(probability >= 0.5, *sample),
            "auc": weighted_auc(probability, *sample),
            "baseline_f1": weighted_f1(np.ones_like(truth), *sample),
        }
        per_au[au] = summarise(samples[au]) | {"frames": len(truth), "positives": int(truth.sum())}
    means = {
        name: pd.DataFrame({au: scores[name] for au, scores in samples.items()}).mean(axis=1).to_numpy()
        for name in next(iter(samples.values()))
    }
    return {"mean": summarise(means), "per_au": per_au}


def score_groups(predictions: pd.DataFrame, seed: int) -> dict[str, dict[str, Any]]:
    """By column and value, the scores of each group, with the thresholds that everyone has."""
    return {
        column.removeprefix(GROUP): {
            str(value): _score_group(rows, seed) for value, rows in predictions.groupby(column)
        }
        for column in group_columns(predictions)
    }


def _score_group(rows: pd.DataFrame, seed: int) -> dict[str, Any]:
    people, scores = rows["subject"].nunique(), score_predictions(rows, seed)
    if people < 2:  # every resample is the same person
        for summary in (scores["mean"], *scores["per_au"].values(), *scores.get("per_class", {}).values()):
            summary.update({name: None for name in summary if name.endswith("_interval")})
    return {"people": people, "frames": len(rows), **scores}
