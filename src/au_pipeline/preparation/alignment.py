"""Each face's alignment, and its 68 landmarks in the aligned crop."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.corpora.landmark_files import read_landmarks
from au_pipeline.crops.recipe import ANCHORS, CropRecipe, to_crop
from au_pipeline.files import fingerprint
from au_pipeline.preparation.shards import make_shards
from au_pipeline.shape.landmarks import landmarks_68


def align_faces(frames: pd.DataFrame, recipe: CropRecipe, folder: Path, workers: int | None) -> pd.DataFrame:
    """Add ``alignments``: the shard with the frame's 2x3 transform."""
    names = {faces: f"alignments/{fingerprint(faces, recipe, ANCHORS)}.npz" for faces in frames["faces"].unique()}
    shards = {folder / name: folder / faces for faces, name in names.items()}
    make_shards(partial(_write_alignments, recipe), shards, "Aligning", workers)
    return frames.assign(alignments=frames["faces"].map(names))


def _write_alignments(recipe: CropRecipe, faces_shard: Path, shard: Path) -> None:
    with np.load(faces_shard) as faces:
        meshes, found = faces["meshes"], faces["found"]
    alignments = np.full((len(meshes), 2, 3), np.nan)
    for slot in np.flatnonzero(found):
        alignments[slot] = recipe.align(meshes[slot])
    np.savez(shard, alignments=alignments, landmarks=to_crop(landmarks_68(meshes), alignments).astype(np.float32))


def landmarks_in_crops(frames: pd.DataFrame, folder: Path) -> np.ndarray:
    """``(frames, 68, 2)`` crop pixels: the corpus's own landmarks where a row names some, else the mesh's."""
    points, alignments = np.empty((len(frames), 68, 2), np.float32), np.empty((len(frames), 2, 3))
    slots, numbers = frames["slot"].to_numpy(), frames["frame"].to_numpy()
    for name, rows in frames.groupby("alignments").indices.items():
        with np.load(folder / name) as shard:
            points[rows], alignments[rows] = shard["landmarks"][slots[rows]], shard["alignments"][slots[rows]]
    for path, rows in frames.groupby("landmarks").indices.items():
        if path:
            points[rows] = to_crop(read_landmarks(Path(path), numbers[rows]), alignments[rows])
    return points
