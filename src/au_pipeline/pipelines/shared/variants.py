"""Scoring the rows of any method's ablation alike."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, update_wrapper
from typing import Any

import pandas as pd
from kedro.pipeline import Node

from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.evaluation.folds import Fold
from au_pipeline.evaluation.metrics import score_predictions
from au_pipeline.evaluation.out_of_fold import pool_expressions, pool_predictions
from au_pipeline.evaluation.paired import f1_gain
from au_pipeline.facs import au_columns
from au_pipeline.pipelines.shared import scoring
from au_pipeline.pipelines.shared.by_fold import FoldFrames
from au_pipeline.reporting.score_tables import first_variant_columns


@dataclass(frozen=True)
class Variant:
    """One row. ``mean`` joins its mean scores, and ``more`` stands beside them."""

    title: str
    probabilities: pd.DataFrame
    mean: dict[str, Any]
    more: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Ablation:
    """The last variant is the method itself, and ``findings`` are its own.

    ``columns`` follow those that every ablation has. Each variant's gain in F1 is taken over ``reference``, if any.
    """

    variants: dict[str, Variant]
    findings: dict[str, Any]
    columns: list[dict[str, Any]]
    reference: str | None = None


def row_node(train: Callable[..., Any], row: Any, inputs: list[str], output: str, name: str) -> Node:
    """A node that calls ``train(row, *inputs)``. Kedro-Viz and the DVC stages find its source under ``train``."""
    return Node(update_wrapper(partial(train, row), train), inputs, output, name=name)


def scoring_node(
    method: str,
    fold_frames: str = "fold_frames",
    labels: str = "labels",
    folds: str = "folds",
    corpus: str = "corpus_summary",
) -> Node:
    """From the :class:`Ablation` in ``METHOD_variants`` to the ablation's metrics and predictions."""
    inputs = [f"{method}_variants", fold_frames, labels, folds, corpus, "params:seed"]
    outputs = [f"{method}_ablation_metrics", f"{method}_ablation_predictions"]
    return Node(score_ablation, inputs, outputs, name="score_every_variant")


def pool_variant(
    probabilities: pd.DataFrame, fold_frames: FoldFrames, labels: pd.DataFrame, folds: dict[str, Fold]
) -> pd.DataFrame:
    """Its predictions. AUs get thresholds of its own."""
    if not au_columns(probabilities):
        return pool_expressions(probabilities, labels, folds)
    return pool_predictions(probabilities, scoring.tune_thresholds(probabilities, fold_frames), labels, folds)


def score_ablation(
    ablation: Ablation,
    fold_frames: FoldFrames,
    labels: pd.DataFrame,
    folds: dict[str, Fold],
    corpus: CorpusSummary,
    seed: int,
) -> tuple[dict[str, Any], pd.DataFrame]:
    """The method's metrics and predictions, with every row's scores under ``variants``."""
    pooled = {name: pool_variant(v.probabilities, fold_frames, labels, folds) for name, v in ablation.variants.items()}
    rows = {}
    for name, variant in ablation.variants.items():
        rows[name] = {"title": variant.title, **score_predictions(pooled[name], seed), **variant.more}
        rows[name]["mean"] |= variant.mean
        if ablation.reference:
            rows[name]["mean"] |= f1_gain(pooled[name], pooled[ablation.reference], seed)
    *_, whole = pooled.values()
    metrics = scoring.score(whole, folds, corpus, ablation.findings, seed)
    columns = [*first_variant_columns(metrics["mean"]), *ablation.columns]
    return metrics | {"variants": rows, "variant_columns": columns}, whole
