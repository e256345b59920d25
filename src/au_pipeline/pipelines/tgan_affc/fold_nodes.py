"""Folds of the frames that have an expression, and each fold's faces for the identity branch."""

import pandas as pd

from au_pipeline.methods.tgan_affc.settings import TganSettings
from au_pipeline.pipelines.shared.by_fold import FoldFrames
from au_pipeline.pipelines.shared.prediction import require_expressions
from au_pipeline.preparation.people import IDENTITY


def by_fold_unit(frames: pd.DataFrame, settings: TganSettings) -> pd.DataFrame:
    """Folds divide subjects, so for folds by picture each picture becomes one. ``person`` stays true."""
    if not settings.folds_by_picture:
        return frames
    return frames.assign(subject=frames["video"] + "#" + frames["frame"].astype(str))


def check_labels(labels: pd.DataFrame, settings: TganSettings) -> pd.DataFrame:
    require_expressions(labels)
    return by_fold_unit(labels, settings)


def choose_faces(auxiliary: pd.DataFrame, fold_frames: FoldFrames, settings: TganSettings) -> FoldFrames:
    """The first auxiliary people or, with none, the fold's training people who have the most pictures."""
    own = auxiliary[auxiliary["role"] == IDENTITY]
    if len(own):
        first = sorted(own["person"].unique())[: settings.identity_people]
        return dict.fromkeys(fold_frames, own[own["person"].isin(first)])
    trained_on = {fold: frames[frames["part"] == "train"] for fold, frames in fold_frames.items()}
    return {fold: most_pictured(frames, settings.identity_people) for fold, frames in trained_on.items()}


def most_pictured(frames: pd.DataFrame, people: int) -> pd.DataFrame:
    return frames[frames["person"].isin(frames.groupby("person").size().nlargest(people).index)]
