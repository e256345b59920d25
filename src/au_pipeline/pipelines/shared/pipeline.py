"""The wiring that follows any method. It reads ``METHOD_probabilities``, ``_findings`` and ``_exports``."""

from collections.abc import Callable
from typing import Any

from kedro.pipeline import Node, Pipeline

from au_pipeline.evaluation.out_of_fold import pool_expressions, pool_predictions
from au_pipeline.pipelines.shared import bundling, prediction, scoring


def frames_to_score_node() -> Node:
    inputs = ["crop_store", "labels", "folds"]
    return Node(prediction.frames_to_score, inputs, "frames_to_score", name="list_frames_to_score")


def create_pipeline(method: str, find_thresholds: Callable[..., Any] = scoring.tune_thresholds) -> Pipeline:
    """For an AU method."""
    probabilities, thresholds = f"{method}_probabilities", f"{method}_thresholds"
    pooling = [probabilities, thresholds, "labels", "folds"]
    nodes = [
        frames_to_score_node(),
        Node(find_thresholds, [probabilities, "fold_frames"], thresholds, name="tune_thresholds_on_validation"),
        Node(pool_predictions, pooling, f"{method}_predictions", name="pool_test_folds"),
    ]
    return Pipeline(nodes) + _results(method, "folds", "corpus_summary", "fold_frames", thresholds)


def create_expression_pipeline(method: str, labels: str, folds: str, fold_frames: str) -> Pipeline:
    """For an expression method, which draws folds of its own."""
    pooling = [f"{method}_probabilities", labels, folds]
    node = Node(pool_expressions, pooling, f"{method}_predictions", name="pool_test_expressions")
    return Pipeline([node]) + _results(method, folds, "expression_summary", fold_frames)


def _results(method: str, folds: str, corpus: str, fold_frames: str, *thresholds: str) -> Pipeline:
    metrics = f"{method}_metrics"
    return Pipeline(
        [
            Node(
                scoring.score,
                [f"{method}_predictions", folds, corpus, f"{method}_findings", "params:seed"],
                metrics,
                name="score_with_intervals",
            ),
            Node(scoring.headline, metrics, [f"{method}_headline", f"{method}_breakdown"], name="note_scores_for_DVC"),
            Node(
                bundling.make_bundles,
                [f"{method}_exports", metrics, f"{method}_probabilities", fold_frames, *thresholds],
                [f"{method}_fold_bundles", f"{method}_model"],
                name="make_model_bundles",
            ),
        ]
    )
