"""CJCRF's constraint and cascade, each mapped over the folds."""

from pathlib import Path

import pandas as pd

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.crops.store import CropStore
from au_pipeline.methods.cjcrf.method import Cjcrf
from au_pipeline.methods.cjcrf.settings import CjcrfSettings
from au_pipeline.pipelines.cjcrf.landmark_frames import coded_with_shapes
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.recutting import on_crops, true_landmarks


def set_up(settings: CjcrfSettings, seed: int, shards: Path, checkpoints: Path) -> tuple[Cjcrf, CropRecipe]:
    return Cjcrf(settings, seed, CropStore(shards), checkpoints), settings.recipe


def add_true_shapes(fold_frames: FoldFrames, crops: pd.DataFrame, shards: Path) -> FoldFrames:
    placed = ((fold, on_crops(frames, crops)) for fold, frames in fold_frames.items())
    return {fold: coded_with_shapes(frames, true_landmarks(frames, shards)[0], fold) for fold, frames in placed}


def learn_constraints(method: Cjcrf, fold_frames: FoldFrames) -> Trainings:
    return {fold: method.learn_constraint(f"Fold {fold}", frames) for fold, frames in fold_frames.items()}


def train_cascades(method: Cjcrf, fold_frames: FoldFrames, constraints: Trainings) -> Trainings:
    return {
        fold: method.train_cascade(f"Fold {fold}", frames, constraints[fold]) for fold, frames in fold_frames.items()
    }
