"""From a method's probabilities to thresholds and scores."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.corpora.frame_table import KEYS
from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.evaluation.folds import REFIT, Fold
from au_pipeline.evaluation.metrics import score_groups, score_predictions
from au_pipeline.evaluation.out_of_fold import TRUE_EXPRESSION
from au_pipeline.evaluation.thresholds import tune_threshold
from au_pipeline.facs import au_columns
from au_pipeline.pipelines.shared.by_fold import FoldFrames


def validation_rows(probabilities: pd.DataFrame, fold: str, frames: pd.DataFrame) -> pd.DataFrame:
    """A fold's validation probabilities beside their labels, which come from the fold's own frames."""
    rows = probabilities[(probabilities["fold"] == fold) & (probabilities["part"] == "validation")]
    if EXPRESSION in frames:
        truth = frames[[*KEYS, EXPRESSION]].rename(columns={EXPRESSION: TRUE_EXPRESSION})
        return rows.drop(columns=["fold", "part"]).dropna(axis=1).merge(truth, on=KEYS)
    aus = au_columns(rows)
    return rows[[*KEYS, *aus]].merge(frames[[*KEYS, *aus]], on=KEYS, suffixes=("", "_true"))


def tune_thresholds(
    probabilities: pd.DataFrame,
    fold_frames: FoldFrames,
    rule: Callable[[np.ndarray, np.ndarray], float] = tune_threshold,
) -> dict[str, dict[str, float]]:
    thresholds = {}
    for fold, frames in fold_frames.items():
        rows = validation_rows(probabilities, fold, frames)
        thresholds[fold] = {au: rule(rows[au].to_numpy(), rows[f"{au}_true"].to_numpy()) for au in au_columns(rows)}
    return thresholds


def score(
    predictions: pd.DataFrame,
    folds: dict[str, Fold],
    corpus: CorpusSummary,
    findings: dict[str, Any],
    seed: int,
) -> dict[str, Any]:
    """The contents of metrics.json. ``findings`` are the method's own: ``notes``, and any more for ``mean``."""
    without_face = int((~predictions["face_found"]).sum())
    by_fold = predictions.groupby("fold")
    scores = score_predictions(predictions, seed)
    return {
        **scores,
        **findings,
        "mean": scores["mean"] | findings.get("mean", {}),
        "notes": [*_corpus_notes(corpus, without_face, "per_class" in scores), *findings["notes"]],
        "corpus": asdict(corpus),
        "frames_without_face": without_face,
        "per_fold": {str(fold): score_predictions(rows, seed)["mean"] for fold, rows in by_fold},
        "per_group": score_groups(predictions, seed),
        "folds": [asdict(fold) for name, fold in folds.items() if name != REFIT],
    }


def _corpus_notes(corpus: CorpusSummary, without_face: int, of_classes: bool) -> list[str]:
    verdict = "wrong" if of_classes else "absent"
    notes = {
        "These scores are on rendered faces, and do not show how the method does on real ones.": corpus.rendered,
        "The corpus names no subjects, so each file, with any exact copies, counts as a person. If "
        "someone is in several files, they can be in both training and test, and the scores will be too "
        "high.": not corpus.has_subjects,
        f"No face was found in {without_face:,} of the coded frames. They are scored as {verdict}.": without_face,
        f"No face was found in {corpus.whole_pictures:,} pictures that came cropped, so they were used "
        "whole.": corpus.whole_pictures,
        f"{corpus.auxiliary_people_left_out:,} auxiliary people were left out, because they have the name or a "
        "file of someone in the corpus.": corpus.auxiliary_people_left_out,
    }
    return [note for note, applies in notes.items() if applies] + corpus.warnings


def headline(metrics: dict[str, Any]) -> tuple[dict[str, float], pd.DataFrame]:
    """The few figures that `dvc metrics show` has room for, and each AU's F1 or class's recall for `dvc plots show`."""
    suffix = "_rendered" * metrics["corpus"]["rendered"]
    means = {name + suffix: value for name, value in metrics["mean"].items() if isinstance(value, float)}
    labels, score = (metrics["per_class"], "recall") if "per_class" in metrics else (metrics["per_au"], "f1")
    return means, pd.DataFrame({"label": list(labels), score: [scores[score] for scores in labels.values()]})
