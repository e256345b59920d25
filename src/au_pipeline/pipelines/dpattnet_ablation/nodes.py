"""Training the three lesser variants, and scoring all four alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold
from au_pipeline.methods.dpattnet.settings import DpattnetSettings
from au_pipeline.pipelines.dpattnet import result_nodes, training_nodes
from au_pipeline.pipelines.dpattnet.pipeline import TRAINED
from au_pipeline.pipelines.shared import scoring
from au_pipeline.pipelines.shared.variants import score_variants
from au_pipeline.reporting.attention_sheet import FaceLayout, attention_sheet
from au_pipeline.reporting.score_tables import au_variant_columns, variant_column
from au_pipeline.training.trained import Trained

if TYPE_CHECKING:
    from pathlib import Path

    from au_pipeline.methods.dpattnet.method import Dpattnet


@dataclass(frozen=True)
class Row:
    """``dataset`` holds the row's trainings; ``paper_f1`` is the paper's mean F1 on BP4D, where it survives."""

    title: str
    dataset: str
    changes: dict[str, str]
    paper_f1: float | None = None


ROWS = {
    "only_2d": Row("2D only", "still_patch_encoder", {"branches": "2d"}),
    "only_3d": Row("3D only", "clip_patch_encoder", {"branches": "3d"}, 0.566),
    "softmax": Row("Softmax attention", "softmax_patch_encoder", {"attention": "softmax"}),
    "full": Row("Full D-PAttNet", TRAINED, {}, 0.647),
}


def check_settings(settings: DpattnetSettings, start: Path | None) -> None:
    if (settings.branches, settings.attention, start) != ("both", "sigmoid", None):
        raise UserError(
            "The ablation varies dpattnet.branches and dpattnet.attention itself, from fresh networks. Leave them "
            "and start_from at their defaults, or use --pipeline=dpattnet."
        )


def train_row(row: Row, method: Dpattnet, clips: dict[str, pd.DataFrame]) -> dict[str, Trained]:
    return training_nodes.train(method.changed(**row.changes), clips, {})


def measure_softmax(method: Dpattnet, *inputs: Any) -> result_nodes.Attention:
    return result_nodes.measure_attention(method.changed(**ROWS["softmax"].changes), *inputs)


def predict_rows(
    method: Dpattnet, frames: pd.DataFrame, crops: pd.DataFrame, **rows: dict[str, Trained]
) -> dict[str, pd.DataFrame]:
    return {row: result_nodes.predict(method.changed(**ROWS[row].changes), rows[row], frames, crops) for row in ROWS}


def score_rows(
    probabilities: dict[str, pd.DataFrame],
    softmax: result_nodes.Attention,
    fold_frames: dict[str, pd.DataFrame],
    labels: pd.DataFrame,
    folds: dict[str, Fold],
    corpus: CorpusSummary,
    findings: dict[str, Any],
    seed: int,
) -> tuple[dict[str, Any], pd.DataFrame]:
    """The full method's metrics and predictions, with every row's scores under ``variants``."""
    titles = {name: row.title for name, row in ROWS.items()}
    variants, pooled = score_variants(probabilities, titles, fold_frames, labels, folds, seed)
    for row, variant in variants.items():
        variant["mean"]["paper_f1"] = ROWS[row].paper_f1
    metrics = scoring.score(pooled["full"], folds, corpus, findings, seed)
    columns = [*au_variant_columns(metrics["mean"]), variant_column("Paper's F1", "paper_f1")]
    return metrics | {"variants": variants, "variant_columns": columns, "softmax_attention": softmax}, pooled["full"]


def write_report(metrics: dict[str, Any], layout: FaceLayout) -> str:
    from au_pipeline.reporting.pages import ablation_page

    sheet = attention_sheet(layout, [metrics["attention"], metrics["softmax_attention"]])
    names = ["Sigmoid", "Softmax"]
    return ablation_page("D-PAttNet ablation", metrics, "dpattnet_ablation.html", sheet=sheet, map_names=names)
