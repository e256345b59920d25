"""The wiring that follows any method. It reads ``METHOD_probabilities``, ``_findings`` and ``_exports``."""

from collections.abc import Callable
from typing import Any

from kedro.pipeline import Node, Pipeline

from au_pipeline.evaluation.out_of_fold import pool_predictions
from au_pipeline.pipelines.shared import bundling, prediction, scoring


def frames_to_score_node() -> Node:
    inputs = ["crop_store", "labels", "folds"]
    return Node(prediction.frames_to_score, inputs, "frames_to_score", name="list_frames_to_score")


def create_pipeline(method: str, find_thresholds: Callable[..., Any] = scoring.tune_thresholds) -> Pipeline:
    probabilities, thresholds, predictions, metrics = (
        f"{method}_{name}" for name in ("probabilities", "thresholds", "predictions", "metrics")
    )
    return Pipeline(
        [
            frames_to_score_node(),
            Node(
                find_thresholds,
                [probabilities, "fold_frames"],
                thresholds,
                name="tune_thresholds_on_validation",
            ),
            Node(
                pool_predictions,
                [probabilities, thresholds, "labels", "folds"],
                predictions,
                name="pool_test_folds",
            ),
            Node(
                scoring.score,
                [predictions, "folds", "corpus_summary", f"{method}_findings", "params:seed"],
                metrics,
                name="score_with_intervals",
            ),
            Node(scoring.headline, metrics, f"{method}_headline", name="note_headline_scores"),
            Node(
                bundling.make_bundles,
                [f"{method}_exports", thresholds, metrics, probabilities, "fold_frames"],
                [f"{method}_fold_bundles", f"{method}_model"],
                name="make_model_bundles",
            ),
        ]
    )
