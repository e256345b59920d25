"""How the model does on real faces that it never learned from. Intervals are 95%, over people.

A table of readings has a picture's ``person`` and the predict table's columns. A face that was not found reads as
showing nothing.
"""

from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.ensembles.open_model.examples.targets import CLASSES, EXPRESSIONS, MIRRORED, PRESENCE, SIDES, TARGETS
from au_pipeline.evaluation.bootstrap import ratio, resample, summarise
from au_pipeline.evaluation.metrics import weighted_auc

Scores = dict[str, Any]

PRESENT = [f"{au}_present" for au in PRESENCE]
_QUIET = ["AU12_present", "AU25_present", "AU26_present", "AU43_present"]
_SOME_POSITIVES = 10
_CLEARLY_OFF = 0.25


def against_labels(readings: pd.DataFrame, labels: pd.DataFrame, seed: int) -> dict[str, Scores]:
    """Each AU and expression against the labels of the same rows."""
    named = labels[EXPRESSION] != ""
    scores = {au: _detection(readings, au, readings[f"{au}_present"] == 1, labels[au], seed) for au in PRESENCE}
    for name, column in zip(CLASSES, EXPRESSIONS, strict=True):
        truth = (labels[EXPRESSION] == name).astype(float).where(named)
        scores[column] = _detection(readings, column, readings[EXPRESSION] == name, truth, seed)
    return scores


def within_sets(readings: pd.DataFrame, labels: pd.DataFrame, seed: int) -> dict[str, dict[str, Scores]]:
    """The same for each set alone, where it has some positives. A set's look could otherwise pass for its AUs."""
    scores = {}
    for name, rows in labels.groupby("set"):
        found = against_labels(readings.loc[rows.index], rows, seed)
        scores[str(name)] = {output: one for output, one in found.items() if one["positives"] >= _SOME_POSITIVES}
    return scores


def against_smiles(readings: pd.DataFrame, smiles: pd.Series, seed: int) -> Scores:
    """AU12 against people's judgement of whether a face smiles."""
    return _detection(readings, "AU12", readings["AU12_present"] == 1, smiles, seed)


def on_pairs(neutral: pd.DataFrame, smiling: pd.DataFrame, shown: list[str]) -> Scores:
    """From a neutral and a smiling portrait of each person. ``shown`` are the AUs of the default table."""
    rest, smile = neutral.set_index("person").align(smiling.set_index("person"), "inner", axis=0)
    return {
        "people": len(rest),
        "rises": {au: int((smile[au] > rest[au]).sum()) for au in ("AU06", "AU12")},
        "neutral_without_12_25_26_43": int((rest[_QUIET].sum(axis=1) == 0).sum()),
        "neutral_without_any": int((rest[[f"{au}_present" for au in shown]].sum(axis=1) == 0).sum()),
        "neutral_with": {au: int(rest[f"{au}_present"].sum()) for au in PRESENCE},
    }


def by_group(readings: pd.DataFrame, labels: pd.DataFrame, groups: pd.Series, aus: list[str], seed: int) -> Scores:
    """For each group, the labelled cells of these AUs, pooled."""
    scores = {}
    for group, rows in readings.groupby(groups):
        cells = rows.melt("person", aus, value_name="score")
        called = rows[[f"{au}_present" for au in aus]].melt()["value"] == 1
        truth = labels.loc[rows.index, aus].melt()["value"]
        scores[str(group)] = {"pictures": len(rows), **_detection(cells, "score", called, truth, seed)}
    return scores


def under_change(before: pd.DataFrame, after: pd.DataFrame, is_mirror: bool) -> Scores:
    """For the faces found both times: each probability's mean move, and the share of faces that an AU switches on."""
    found = (before["success"] == 1) & (after["success"] == 1)
    before, after = before[found], after[found]
    if is_mirror:
        after = after.rename(columns={name: TARGETS[twin] for name, twin in zip(TARGETS, MIRRORED, strict=True)})
    switches = (after[PRESENT] - before[PRESENT]).set_axis(PRESENCE, axis=1)
    scores = {
        "faces": len(before),
        "mean_move": (after[[*PRESENCE, *SIDES]] - before[[*PRESENCE, *SIDES]]).abs().mean().to_dict(),
        "switched_on": (switches > 0).mean().to_dict(),
        "switched_on_from_clearly_off": ((switches > 0) & (before[PRESENCE] < _CLEARLY_OFF)).mean().to_dict(),
        "switched_off": (switches < 0).mean().to_dict(),
    }
    if is_mirror:
        pairs = zip(_asymmetries(before).items(), _asymmetries(after).values(), strict=True)
        scores["asymmetry_correlation"] = {au: np.nan_to_num(one.corr(other)).item() for (au, one), other in pairs}
    return scores


def on_one_side(readings: pd.DataFrame, targets: pd.DataFrame) -> dict[str, Scores]:
    """Of the faces that make an AU on one side only, the share on which that side scores higher."""
    scores = {}
    for (au, read), truth in zip(_asymmetries(readings).items(), _asymmetries(targets).values(), strict=True):
        right = (read * truth > 0)[truth.abs() == 1]
        scores[au] = {"faces": len(right), "right_side": float(right.mean()) if len(right) else None}
    return scores


def flicker(frames: pd.DataFrame) -> Scores:
    """How often each AU switches in videos, told apart by ``input``, in which nothing moves."""
    seen = frames[frames["success"] == 1]
    switches = seen.groupby("input")[PRESENT].diff().abs().groupby(seen["input"]).sum().set_axis(PRESENCE, axis=1)
    return {
        "videos": len(switches),
        "frames": len(seen),
        "switches": switches.sum().astype(int).to_dict(),
        "videos_with_on_and_off": (switches > 1).sum().to_dict(),
    }


def _asymmetries(table: pd.DataFrame) -> dict[str, pd.Series]:
    pairs = zip(SIDES[::2], SIDES[1::2], strict=True)
    return {left.removesuffix("_left"): table[left] - table[right] for left, right in pairs}


def _detection(readings: pd.DataFrame, column: str, called: pd.Series, labels: pd.Series, seed: int) -> Scores:
    known = labels.notna().to_numpy()
    person, people = pd.factorize(readings["person"], sort=True)
    person, weights = person[known], resample(len(people), seed)
    truth, is_called = labels.to_numpy()[known] == 1, called.to_numpy(bool)[known]

    def share(hits: np.ndarray, among: np.ndarray) -> np.ndarray:
        return ratio(weights[person[hits & among]].sum(axis=0), weights[person[among]].sum(axis=0))

    samples = {
        "auc": weighted_auc(readings[column].to_numpy(float)[known], truth, person, weights),
        "recall": share(is_called, truth),
        "false_alarms": share(is_called, ~truth),
        "accuracy": share(is_called == truth, np.ones_like(truth)),
    }
    counts = {"positives": truth.sum(), "positive_people": len(set(person[truth])), "negatives": (~truth).sum()}
    return {name: int(count) for name, count in counts.items()} | summarise(samples)
