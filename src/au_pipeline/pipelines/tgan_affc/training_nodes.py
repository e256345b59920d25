"""TGAN-AFFC's training, mapped over the folds. Torch is imported only when a node runs."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.crops.store import CropStore
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold
from au_pipeline.methods.tgan_affc.settings import HeadKind, TganSettings
from au_pipeline.pipelines.parameters import CorpusSettings
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.starting import choose_starts
from au_pipeline.pipelines.tgan_affc.fold_nodes import by_fold_unit
from au_pipeline.progress import console
from au_pipeline.training.settings import TrainerSettings

if TYPE_CHECKING:
    from au_pipeline.methods.tgan_affc.method import TganAffc
    from au_pipeline.training.starts import Start


WEIGHTS = "gan.safetensors"  # in each fold's bundle


def set_up(
    settings: TganSettings, trainer: TrainerSettings, recipe: CropRecipe, seed: int, shards: Path, checkpoints: Path
) -> TganAffc:
    """Needs no data, so that a wrong device or size stops the run at its start."""
    from au_pipeline.methods.tgan_affc.method import TganAffc
    from au_pipeline.training.trainer import Trainer

    networks = settings.networks
    if networks.size > (pixels := networks.view * recipe.size):
        raise UserError(
            f"tgan_affc.networks.size is {networks.size}, and its view of a crop has only {pixels:.0f} px. "
            "Raise crops.size."
        )
    method = TganAffc(Trainer(trainer, seed, CropStore(shards), recipe.size, checkpoints), settings)
    console.print(f"  Grey faces of {networks.size} px, {method.trainer.hardware}")
    return method


def find_starts(
    method: TganAffc, run: Path | None, folds: dict[str, Fold], labels: pd.DataFrame, corpus: CorpusSettings
) -> dict[str, Start]:
    """The pre-trained GAN that each fold starts from. Even with folds by picture, it has seen no test person."""
    if run is None:
        return {}
    units = by_fold_unit(labels, method.settings)["subject"]
    people = {name: Fold([], [], sorted({*labels["subject"][units.isin(fold.test)]})) for name, fold in folds.items()}
    starts = choose_starts(run, WEIGHTS, people, corpus.people)
    method.started_gan(starts["0"], starts["0"].trained.outputs, [])
    return starts


def train_gans(
    method: TganAffc,
    fold_frames: FoldFrames,
    faces: FoldFrames,
    starts: dict[str, Start],
    kinds: Sequence[HeadKind] = (),
) -> Trainings:
    return method.trainer.each_fold(
        lambda title, fold: method.train_gan(title, fold_frames[fold], faces[fold], starts.get(fold), kinds),
        fold_frames,
    )
