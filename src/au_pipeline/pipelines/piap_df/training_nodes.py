"""PIAP-DF's stages, each mapped over the folds. Torch is imported only when a node runs."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.crops.store import CropStore
from au_pipeline.evaluation.folds import Fold
from au_pipeline.facs import aus_in
from au_pipeline.methods.piap_df.settings import PiapSettings
from au_pipeline.pipelines.parameters import CorpusSettings
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.starting import choose_starts
from au_pipeline.preparation.people import IDENTITY, LANDMARKS, UNLABELLED
from au_pipeline.progress import console
from au_pipeline.training.settings import TrainerSettings
from au_pipeline.training.trained import Trained

if TYPE_CHECKING:
    from au_pipeline.methods.piap_df.method import PiapDf
    from au_pipeline.training.starts import Start


# In each fold's bundle: the final weights, and those of stage 3.
WEIGHTS, BEFORE_FEEDBACK = "weights.safetensors", "before_feedback.safetensors"
_CROP_COLUMNS = ["person", "part", "shard", "slot"]


def set_up(
    settings: PiapSettings,
    trainer: TrainerSettings,
    recipe: CropRecipe,
    seed: int,
    shards: Path,
    checkpoints: Path,
) -> PiapDf:
    """Needs no data, so that a wrong device or encoder, or a failed download, stops the run at its start."""
    from au_pipeline.methods.piap_df.method import PiapDf
    from au_pipeline.training.encoder import check_encoder
    from au_pipeline.training.trainer import Trainer

    method = PiapDf(Trainer(trainer, seed, CropStore(shards), recipe.size, checkpoints), settings)
    check_encoder(settings.encoder, recipe.size)
    console.print(f"  {settings.encoder.name} at {recipe.size} px, {method.trainer.hardware}")
    return method


def _train_auxiliary(
    method: PiapDf,
    train: Callable[[str, pd.DataFrame], Trained],
    role: str,
    auxiliary: pd.DataFrame,
    fold_frames: FoldFrames,
) -> Trainings:
    """Once for all folds on the task's own people or, if it has none, on each fold's frames."""
    own = auxiliary[auxiliary["role"] == role]
    if len(own):
        return dict.fromkeys(fold_frames, train("All folds", own))
    return method.trainer.each_fold(lambda title, fold: train(title, fold_frames[fold]), fold_frames)


def with_landmarks(frames: pd.DataFrame, pi_labels: pd.DataFrame) -> pd.DataFrame:
    return frames.merge(pi_labels, on=["role", "video", "frame"])


def train_generator(
    method: PiapDf, auxiliary: pd.DataFrame, fold_frames: FoldFrames, pi_labels: pd.DataFrame
) -> Trainings:
    aus = aus_in(fold_frames["0"])

    def train(title: str, frames: pd.DataFrame) -> Trained:
        return method.train_generator(title, with_landmarks(frames, pi_labels)[[*_CROP_COLUMNS, "landmarks"]], aus)

    return _train_auxiliary(method, train, LANDMARKS, auxiliary, fold_frames)


def train_identity(method: PiapDf, auxiliary: pd.DataFrame, fold_frames: FoldFrames) -> Trainings:
    return _train_auxiliary(
        method,
        lambda title, frames: method.train_identity(title, frames[_CROP_COLUMNS]),
        IDENTITY,
        auxiliary,
        fold_frames,
    )


def train_joint(method: PiapDf, fold_frames: FoldFrames, generators: Trainings) -> Trainings:
    def train(title: str, fold: str) -> Trained:
        return method.train_joint(title, fold_frames[fold], generators[fold])

    return method.trainer.each_fold(train, fold_frames)


def find_starts(method: PiapDf, run: Path | None, folds: dict[str, Fold], corpus: CorpusSettings) -> dict[str, Start]:
    """What each fold's stage 3 starts from, if not from the published encoder. A wrong one stops the run early."""
    if run is None:
        return {}
    starts = choose_starts(
        run, BEFORE_FEEDBACK if method.settings.start_before_feedback else WEIGHTS, folds, corpus.people
    )
    method.started_network(starts["0"], starts["0"].trained.outputs)
    return starts


def train_encoder(
    method: PiapDf, fold_frames: FoldFrames, joint: Trainings, identity: Trainings, starts: dict[str, Start]
) -> Trainings:
    def train(title: str, fold: str) -> Trained:
        return method.train_encoder(title, fold_frames[fold], joint[fold], identity[fold], starts.get(fold))

    return method.trainer.each_fold(train, fold_frames)


def train_student(
    method: PiapDf,
    fold_frames: FoldFrames,
    joint: Trainings,
    identity: Trainings,
    auxiliary: pd.DataFrame,
    encoders: Trainings,
) -> Trainings:
    """Only this stage sees the other corpus of the unlabelled pool, so stage 3 can still be tested on its people."""
    if not method.settings.use_feedback:
        console.print("  Left out, as piap_df.use_feedback is false")
        return encoders
    pool = auxiliary[auxiliary["role"] == UNLABELLED]

    def train(title: str, fold: str) -> Trained:
        frames = pd.concat([fold_frames[fold], pool], ignore_index=True)
        return method.train_student(title, frames, joint[fold], identity[fold], encoders[fold])

    return method.trainer.each_fold(train, fold_frames)
