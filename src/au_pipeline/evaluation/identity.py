"""How much a feature vector says about who a face belongs to."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_curve
from sklearn.model_selection import LeaveOneGroupOut, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

_PAIRS = 3000
_PROBE_RIDGE = 30
_PROBE_PEOPLE = 500


def verification_accuracy(vectors: np.ndarray, subjects: np.ndarray, seed: int) -> float | None:
    """Accuracy at telling same-person pairs from others by cosine, where chance is 0.5.

    As on LFW, each tenth of the pairs is scored at the best threshold for the rest. None when no person
    has two pictures, or there is one person.
    """
    rng = np.random.default_rng(seed)
    groups = list(pd.Series(subjects).groupby(subjects).indices.values())
    repeated = [rows for rows in groups if len(rows) > 1]
    if len(groups) < 2 or not repeated:
        return None
    same = [rng.choice(repeated[i], 2, replace=False) for i in rng.integers(len(repeated), size=_PAIRS)]
    other = [[rng.choice(groups[i]) for i in rng.choice(len(groups), 2, replace=False)] for _ in range(_PAIRS)]
    first, second = normalize(vectors)[np.array([*same, *other]).T]
    cosine, is_same = (first * second).sum(axis=1), np.repeat([True, False], _PAIRS)
    return _held_out_accuracy(cosine, is_same, StratifiedKFold(10).split(cosine, is_same))


def listed_pair_accuracy(vectors: np.ndarray, pictures: pd.DataFrame) -> float | None:
    """The same on a corpus's own pairs and folds. Each picture's ``pairs`` lists those it is in, as FOLD:NUMBER."""
    ends = pictures["pairs"].reset_index(drop=True).str.split().explode()
    pairs = {name: rows for name, rows in ends.groupby(ends).groups.items() if len(rows) == 2}
    folds = [str(name).partition(":")[0] for name in pairs]
    if len(set(folds)) < 2:
        return None
    rows = np.array(list(pairs.values())).T
    (first, second), (one, other) = normalize(vectors)[rows], pictures["person"].to_numpy()[rows]
    return _held_out_accuracy((first * second).sum(axis=1), one == other, LeaveOneGroupOut().split(one, groups=folds))


def _held_out_accuracy(
    cosine: np.ndarray, is_same: np.ndarray, splits: Iterable[tuple[np.ndarray, np.ndarray]]
) -> float:
    accuracies = []
    for fit, held in splits:
        false_rate, true_rate, thresholds = roc_curve(is_same[fit], cosine[fit])
        threshold = thresholds[np.argmax(true_rate - false_rate)]
        accuracies.append(np.mean((cosine[held] >= threshold) == is_same[held]))
    return float(np.mean(accuracies))


def probe_identity(vectors: np.ndarray, identities: np.ndarray | None, subjects: np.ndarray) -> pd.DataFrame:
    """Per person, how often a linear classifier names them from a vector, and its overlap with any ``identities``.

    Rows are in time order. The classifier learns from the first half of each person's rows and is scored on
    the second. The table is empty unless two people have two rows.
    """
    groups = [rows for rows in pd.Series(subjects).groupby(subjects).indices.values() if len(rows) > 1]
    halves = [np.array_split(rows, 2) for rows in groups[:_PROBE_PEOPLE]]
    if len(halves) < 2:
        names = ["identity_probe", "identity_chance", *["identity_cosine"] * (identities is not None)]
        return pd.DataFrame(columns=names, dtype=float)
    fit, held = (np.concatenate(rows) for rows in zip(*halves, strict=True))
    probe = make_pipeline(StandardScaler(), RidgeClassifier(alpha=_PROBE_RIDGE)).fit(vectors[fit], subjects[fit])
    scores = {
        "identity_probe": probe.predict(vectors[held]) == subjects[held],
        "identity_chance": 1 / len(halves),
    }
    if identities is not None:
        scores["identity_cosine"] = np.abs((normalize(vectors[held]) * normalize(identities[held])).sum(axis=1))
    return pd.DataFrame(scores).groupby(subjects[held]).mean()
