"""Scoring the rows of an AU method's ablation alike."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from au_pipeline.evaluation.folds import Fold
from au_pipeline.evaluation.metrics import score_predictions
from au_pipeline.evaluation.out_of_fold import pool_predictions
from au_pipeline.pipelines.shared.scoring import tune_thresholds


def score_variants(
    probabilities: Mapping[str, pd.DataFrame],
    titles: Mapping[str, str],
    fold_frames: dict[str, pd.DataFrame],
    labels: pd.DataFrame,
    folds: dict[str, Fold],
    seed: int,
) -> tuple[dict[str, dict[str, Any]], dict[str, pd.DataFrame]]:
    """Each row's entry under ``variants``, and its predictions at thresholds of its own."""
    pooled = {
        row: pool_predictions(table, tune_thresholds(table, fold_frames), labels, folds)
        for row, table in probabilities.items()
    }
    return {row: {"title": titles[row], **score_predictions(table, seed)} for row, table in pooled.items()}, pooled
