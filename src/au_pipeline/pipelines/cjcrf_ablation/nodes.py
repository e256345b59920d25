"""Fitting the cascade under each choice of constraints, and scoring all alike."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.evaluation.folds import Fold
from au_pipeline.evaluation.landmarks import ERROR
from au_pipeline.evaluation.paired import GAIN, f1_gain
from au_pipeline.methods.cjcrf.method import Cjcrf
from au_pipeline.pipelines.cjcrf import result_nodes, training_nodes
from au_pipeline.pipelines.cjcrf.training_nodes import FoldFrames, Trainings
from au_pipeline.pipelines.shared import scoring
from au_pipeline.pipelines.shared.variants import score_variants
from au_pipeline.reporting.score_tables import au_variant_columns, variant_column
from au_pipeline.reporting.shape_examples import Constraint

_PAPER = 0.5


@dataclass(frozen=True)
class Row:
    """The constraints' weights. None is chosen on the validation people."""

    title: str
    shape: float | None
    au: float | None
    frees_last_shape: bool = False


ROWS = {
    "plain": Row("No constraint", 0.0, 0.0),
    "shape": Row("Shape constraint", _PAPER, 0.0),
    "au": Row("AU constraint", 0.0, _PAPER),
    "paper": Row("Paper's weights", _PAPER, _PAPER),
    "last_free": Row("Last shape free", _PAPER, _PAPER, frees_last_shape=True),
    "validated": Row("Validated weights", None, None),
}


def train_row(row: Row, method: Cjcrf, fold_frames: FoldFrames, constraints: Trainings) -> Trainings:
    settings = method.settings
    shape = [row.shape or 0.0] * (settings.stages - 1) + [0.0] if row.frees_last_shape else row.shape
    settings = replace(settings, weights=replace(settings.weights, shape=shape, au=row.au))
    return training_nodes.train_cascades(replace(method, settings=settings), fold_frames, constraints)


def predict_rows(
    method: Cjcrf, frames: pd.DataFrame, crops: pd.DataFrame, shards: Path, **rows: Trainings
) -> tuple[dict[str, pd.DataFrame], dict[str, dict[str, Any]]]:
    """Each row's probabilities, and its findings on landmarks."""
    probabilities, findings = {}, {}
    for name, row in ROWS.items():
        probabilities[name], fitted = result_nodes.predict(method, rows[name], frames, crops, row.title)
        findings[name] = result_nodes.score_shapes(method, fitted, shards)
    return probabilities, findings


def score_rows(
    probabilities: dict[str, pd.DataFrame],
    findings: dict[str, dict[str, Any]],
    fold_frames: FoldFrames,
    labels: pd.DataFrame,
    folds: dict[str, Fold],
    corpus: CorpusSummary,
    seed: int,
) -> tuple[dict[str, Any], pd.DataFrame]:
    """The last row's metrics and predictions, with every row's scores under ``variants``."""
    titles = {name: row.title for name, row in ROWS.items()}
    variants, pooled = score_variants(probabilities, titles, fold_frames, labels, folds, seed)
    for name in ROWS:
        variants[name]["mean"] |= findings[name]["mean"] | f1_gain(pooled[name], pooled["plain"], seed)
        variants[name]["landmarks"] = findings[name]["landmarks"]
    metrics = scoring.score(pooled["validated"], folds, corpus, findings["validated"], seed)
    columns = [
        *au_variant_columns(metrics["mean"]),
        variant_column("F1 over no constraint", GAIN),
        variant_column("Landmark error", ERROR, metrics["mean"][f"start_{ERROR}"]),
    ]
    return metrics | {"variants": variants, "variant_columns": columns}, pooled["validated"]


def write_report(metrics: dict[str, Any], constraint: Constraint, validated: Trainings) -> str:
    from au_pipeline.reporting.cjcrf_pages import cjcrf_ablation_page

    return cjcrf_ablation_page(metrics, constraint, validated)
