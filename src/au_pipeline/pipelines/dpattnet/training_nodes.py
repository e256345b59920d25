"""From the prepared faces to a trained D-PAttNet for each fold. Torch is imported only when a node runs."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.crops.store import CropStore
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold
from au_pipeline.methods.dpattnet.clips import usual_frame_rate
from au_pipeline.methods.dpattnet.patches import crop_recipe
from au_pipeline.methods.dpattnet.settings import DpattnetSettings
from au_pipeline.pipelines.parameters import CorpusSettings
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.prediction import require_aus
from au_pipeline.pipelines.shared.recutting import on_crops
from au_pipeline.pipelines.shared.starting import choose_starts
from au_pipeline.preparation.extraction import opens_track
from au_pipeline.preparation.people import CORPUS
from au_pipeline.progress import console
from au_pipeline.training.settings import TrainerSettings

if TYPE_CHECKING:
    from au_pipeline.methods.dpattnet.method import Dpattnet
    from au_pipeline.training.starts import Start

WEIGHTS = "weights.safetensors"
_ANY_RATE = 25.0  # for stills, which only the 2D branch takes


def plan_patches(settings: DpattnetSettings, labels: pd.DataFrame, crops: pd.DataFrame) -> CropRecipe:
    """The one crop of which all nine patches are windows, if the corpus suits the method."""
    require_aus(labels)
    coded = crops[(crops["role"] == CORPUS) & crops["video"].isin(labels["video"])]
    if settings.branches != "2d" and not coded["video"].duplicated().any():
        raise UserError(
            "This corpus has only stills, and D-PAttNet's 3D branch needs video. Train its 2D variant, with "
            "--pipeline=dpattnet and --params dpattnet.branches=2d."
        )
    return crop_recipe(settings)


def set_up(
    settings: DpattnetSettings,
    trainer: TrainerSettings,
    recipe: CropRecipe,
    crops: pd.DataFrame,
    seed: int,
    shards: Path,
    checkpoints: Path,
) -> Dpattnet:
    from au_pipeline.methods.dpattnet.method import Dpattnet
    from au_pipeline.training.trainer import Trainer

    rate = settings.frame_rate or usual_frame_rate(crops) or _ANY_RATE
    method = Dpattnet(Trainer(trainer, seed, CropStore(shards), recipe.size, checkpoints), settings, rate)
    clips = f", in clips of {settings.clip_frames} frames at {rate:g} a second" * (settings.clip_frames > 1)
    console.print(f"  Nine patches of {settings.sizes.patch} px{clips}, {method.trainer.hardware}")
    return method


def in_tracks(frames: pd.DataFrame) -> pd.DataFrame:
    """Frames with their crops, in order, and marked where a clip may reach no further back."""
    frames = frames.sort_values(["video", "slot"], ignore_index=True)
    return frames.assign(opens_track=opens_track(frames))


def link_clips(fold_frames: FoldFrames, crops: pd.DataFrame) -> FoldFrames:
    """Uncoded frames stay, as they fill the clips of coded ones."""
    crops = crops.drop(columns="landmarks")  # a path, which would tie the training's fingerprint to this folder
    return {fold: in_tracks(on_crops(frames, crops)) for fold, frames in fold_frames.items()}


def find_starts(run: Path | None, folds: dict[str, Fold], corpus: CorpusSettings) -> dict[str, Start]:
    return choose_starts(run, WEIGHTS, folds, corpus.people) if run else {}


def train(method: Dpattnet, clips: FoldFrames, starts: dict[str, Start]) -> Trainings:
    return method.trainer.each_fold(lambda title, fold: method.train(title, clips[fold], starts.get(fold)), clips)
