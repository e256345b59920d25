"""Fitting the cascade under each choice of constraints, and predicting with each."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from au_pipeline.evaluation.landmarks import ERROR
from au_pipeline.evaluation.paired import GAIN
from au_pipeline.methods.cjcrf.method import Cjcrf
from au_pipeline.pipelines.cjcrf import result_nodes, training_nodes
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.variants import Ablation, Variant
from au_pipeline.reporting.score_tables import variant_column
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


def predict_rows(method: Cjcrf, frames: pd.DataFrame, crops: pd.DataFrame, shards: Path, **rows: Trainings) -> Ablation:
    """Each row's probabilities and landmark errors."""
    variants = {}
    for name, row in ROWS.items():
        probabilities, fitted = result_nodes.predict(method, rows[name], frames, crops, row.title)
        findings = result_nodes.score_shapes(method, fitted, shards)
        variants[name] = Variant(row.title, probabilities, findings["mean"], {"landmarks": findings["landmarks"]})
    columns = [
        variant_column("F1 over no constraint", GAIN),
        variant_column("Landmark error", ERROR, findings["mean"][f"start_{ERROR}"]),
    ]
    return Ablation(variants, findings, columns, reference="plain")


def write_report(metrics: dict[str, Any], constraint: Constraint, validated: Trainings) -> str:
    from au_pipeline.reporting.cjcrf_pages import cjcrf_ablation_page

    return cjcrf_ablation_page(metrics, constraint, validated)
