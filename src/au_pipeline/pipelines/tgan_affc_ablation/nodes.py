"""Training the ablation's GANs, and predicting with each of its rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from au_pipeline.evaluation.folds import REFIT, Fold
from au_pipeline.methods.tgan_affc.settings import PLAIN_L1, HeadKind, TganSettings
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.variants import Ablation, Variant
from au_pipeline.pipelines.tgan_affc import result_nodes, training_nodes
from au_pipeline.progress import console
from au_pipeline.reporting.score_tables import variant_column

if TYPE_CHECKING:
    from au_pipeline.methods.tgan_affc.method import TganAffc
    from au_pipeline.training.starts import Start


@dataclass(frozen=True)
class Gan:
    """One GAN. ``detached`` heads send it no gradient, so several can share it."""

    windows: bool
    detached: bool
    kinds: tuple[HeadKind, ...]


@dataclass(frozen=True)
class Row:
    """``dataset`` holds the row's trainings; ``paper_accuracy`` is the paper's on CK+, where it gives one."""

    title: str
    dataset: str
    kind: HeadKind | None
    paper_accuracy: float | None = None


BASE = "cnn_base_encoder"
GANS = {
    "l1_detached_generator": Gan(windows=False, detached=True, kinds=("plain",)),
    "windows_detached_generator": Gan(windows=True, detached=True, kinds=("plain", "ffc", "affc")),
    "l1_generator": Gan(windows=False, detached=False, kinds=("plain",)),
    "windows_generator": Gan(windows=True, detached=False, kinds=("plain",)),
    "ffc_generator": Gan(windows=True, detached=False, kinds=("ffc",)),
    "affc_generator": Gan(windows=True, detached=False, kinds=("affc",)),
}
ROWS = {
    "cnn_base": Row("CNN-Base", BASE, None, 0.9268),
    "tdgan_detached": Row("TDGAN, detached", "l1_detached_generator", "plain", 0.9753),
    "windows_detached": Row("Windows, detached", "windows_detached_generator", "plain"),
    "ffc_detached": Row("Windows and FFC, detached", "windows_detached_generator", "ffc"),
    "affc_detached": Row("TGAN-AFFC, detached", "windows_detached_generator", "affc", 0.9849),
    "tdgan": Row("TDGAN", "l1_generator", "plain"),
    "windows": Row("Windows", "windows_generator", "plain"),
    "ffc": Row("Windows and FFC", "ffc_generator", "ffc"),
    "affc": Row("TGAN-AFFC", "affc_generator", "affc"),
}


def first_folds(folds: dict[str, Fold], settings: TganSettings) -> dict[str, Fold]:
    return {name: folds[name] for name in [name for name in folds if name != REFIT][: settings.ablation_folds]}


def train_base(method: TganAffc, fold_frames: FoldFrames, starts: dict[str, Start]) -> Trainings:
    return method.trainer.each_fold(
        lambda title, fold: method.train_discriminator(title, fold_frames[fold], starts.get(fold)), fold_frames
    )


def train_one(
    gan: Gan, method: TganAffc, fold_frames: FoldFrames, faces: FoldFrames, starts: dict[str, Start]
) -> Trainings:
    settings = method.settings
    if not (gan.detached or settings.head.trains_encoder):
        console.print("  Left out, as tgan_affc.head.trains_encoder is false")
        return {}
    head = replace(settings.head, kind=gan.kinds[-1], trains_encoder=not gan.detached)
    changed = method.changed(head=head, window=settings.window if gan.windows else PLAIN_L1)
    return training_nodes.train_gans(changed, fold_frames, faces, starts, gan.kinds)


def predict_rows(method: TganAffc, frames: pd.DataFrame, protocol: dict[str, Any], **trainings: Trainings) -> Ablation:
    """Each row's probabilities and identity probe."""
    variants = {}
    for name, row in ROWS.items():
        if trainings[row.dataset]:
            load = partial(method.load_model, kind=row.kind) if row.kind else method.load_discriminator
            table, probe = result_nodes.predict_and_probe(method, trainings[row.dataset], frames, load, row.title)
            variants[name] = Variant(row.title, table, probe | {"paper_accuracy": row.paper_accuracy})
    columns = [
        variant_column("Identity probe", "identity_probe", probe["identity_chance"]),
        variant_column("Paper's accuracy on CK+", "paper_accuracy"),
    ]
    return Ablation(variants, protocol | {"mean": probe}, columns)


def write_report(metrics: dict[str, Any]) -> str:
    from au_pipeline.reporting.expression_pages import expression_page

    return expression_page("TGAN-AFFC ablation", metrics, "tgan_affc_ablation.html")
