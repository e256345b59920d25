"""Crops by a method's own recipe. They lie in the dataset ``recut_folder``, and their table holds no label."""

from pathlib import Path

import numpy as np
import pandas as pd
from kedro.pipeline import Node

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.preparation import alignment, recutting
from au_pipeline.preparation.people import CORPUS
from au_pipeline.preparation.shards import PreparationSettings

_FRAME = ["video", "frame"]


def recut_node(recipe: str, output: str, name: str) -> Node:
    inputs = ["aligned_faces", "crop_store", recipe, "params:preparation", "shard_folder", "recut_folder"]
    return Node(recut_corpus, inputs, output, name=name)


def recut_corpus(
    aligned: pd.DataFrame,
    crops: pd.DataFrame,
    recipe: CropRecipe,
    preparation: PreparationSettings,
    shards: Path,
    folder: Path,
) -> pd.DataFrame:
    """A row for each of the corpus's frames in the crop store, coded or not."""
    own = aligned[aligned["role"] == CORPUS]
    # A shard is cut whole, so that its slots stay those of its faces.
    frames = own[own["batch"].isin(own["batch"][own["video"].isin(crops["video"])])]
    frames = recutting.recut(frames, recipe, shards, folder, preparation)
    kept = ["subject", "person", *_FRAME, "seconds", "shard", "slot", "alignments", "landmarks", "face_found"]
    return frames[kept].merge(crops.loc[crops["role"] == CORPUS, _FRAME])


def on_crops(frames: pd.DataFrame, crops: pd.DataFrame) -> pd.DataFrame:
    """A fold's frames, or the frames to score, pointed at the method's crops."""
    own = crops.drop(columns=["subject", "person"])
    return frames.drop(columns=["shard", "slot"]).merge(own, on=_FRAME, validate="m:1")


def true_landmarks(frames: pd.DataFrame, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """For rows from :func:`on_crops`, ``(frames, 68, 2)`` crop pixels, and which of them are only the mesh's.

    A picture that was used whole, with no face found and no landmarks of its own, has NaN.
    """
    return alignment.landmarks_in_crops(frames, folder), (frames["landmarks"] == "").to_numpy()


def mesh_landmarks(frames: pd.DataFrame, folder: Path) -> np.ndarray:
    """The same from the mesh alone, as `predict` has them."""
    return alignment.read_alignments(frames, folder)[0]
