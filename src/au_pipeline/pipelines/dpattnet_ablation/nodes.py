"""Training the three lesser variants, and predicting with all four."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from au_pipeline.errors import UserError
from au_pipeline.methods.dpattnet.settings import DpattnetSettings
from au_pipeline.pipelines.dpattnet import result_nodes, training_nodes
from au_pipeline.pipelines.dpattnet.pipeline import TRAINED
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.variants import Ablation, Variant
from au_pipeline.reporting.attention_sheet import FaceLayout, attention_sheet
from au_pipeline.reporting.score_tables import variant_column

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


def train_row(row: Row, method: Dpattnet, clips: FoldFrames) -> Trainings:
    return training_nodes.train(method.changed(**row.changes), clips, {})


def measure_softmax(method: Dpattnet, *inputs: Any) -> result_nodes.Attention:
    return result_nodes.measure_attention(method.changed(**ROWS["softmax"].changes), *inputs)


def predict_rows(
    method: Dpattnet,
    frames: pd.DataFrame,
    crops: pd.DataFrame,
    findings: dict[str, Any],
    softmax_attention: result_nodes.Attention,
    **rows: Trainings,
) -> Ablation:
    variants = {}
    for name, row in ROWS.items():
        probabilities = result_nodes.predict(method.changed(**row.changes), rows[name], frames, crops)
        variants[name] = Variant(row.title, probabilities, {"paper_f1": row.paper_f1})
    findings = findings | {"softmax_attention": softmax_attention}
    return Ablation(variants, findings, [variant_column("Paper's F1", "paper_f1")])


def write_report(metrics: dict[str, Any], layout: FaceLayout) -> str:
    from au_pipeline.reporting.pages import ablation_page

    sheet = attention_sheet(layout, [metrics["attention"], metrics["softmax_attention"]])
    names = ["Sigmoid", "Softmax"]
    return ablation_page("D-PAttNet ablation", metrics, "dpattnet_ablation.html", sheet=sheet, map_names=names)
