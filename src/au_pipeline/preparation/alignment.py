"""Each face's alignment, and its 68 landmarks in the aligned crop."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.corpora.frame_table import CROPPED
from au_pipeline.corpora.landmark_files import read_landmarks
from au_pipeline.crops.recipe import ANCHORS, CropRecipe, to_crop
from au_pipeline.files import fingerprint
from au_pipeline.parallel import Workers
from au_pipeline.preparation.face_shard import read_faces, read_meshes
from au_pipeline.preparation.shards import make_shards
from au_pipeline.shape.landmarks import landmarks_68

NO_ALIGNMENT = np.full((2, 3), np.nan)


def alignments_name(faces: str, recipe: CropRecipe) -> str:
    square = {"size": recipe.size, "margin": recipe.margin}
    return f"alignments/{fingerprint(faces, square, ANCHORS)}.npz"


def align_faces(frames: pd.DataFrame, recipe: CropRecipe, folder: Path, workers: Workers) -> pd.DataFrame:
    """Add ``alignments``, the shard with the frame's 2x3 transform, and ``has_crop``."""
    is_cropped = frames["framing"] == CROPPED
    cropped = is_cropped.groupby(frames["faces"]).first().to_dict()
    names = {faces: alignments_name(faces, recipe) for faces in cropped}
    shards = {folder / name: (folder / faces, cropped[faces]) for faces, name in names.items()}
    make_shards(partial(_write_alignments, recipe), shards, "Aligning", workers)
    return frames.assign(alignments=frames["faces"].map(names), has_crop=frames["face_found"] | is_cropped)


def whole_picture(size: tuple[int, int], recipe: CropRecipe) -> np.ndarray:
    """The alignment of a picture that is itself a face's crop, from its width and height."""
    width, height = size
    return recipe.around((width - 1) / 2, (height - 1) / 2, max(size))


def alignment_of(mesh: np.ndarray, size: tuple[int, int], is_cropped: bool, recipe: CropRecipe) -> np.ndarray:
    """A frame's alignment. With no face, and so a mesh of NaN, it is NaN too unless the picture came cropped."""
    if not np.isnan(mesh[0, 0]):
        return recipe.align(mesh)
    return whole_picture(size, recipe) if is_cropped else NO_ALIGNMENT


def save_alignments(shard: Path, alignments: list[np.ndarray], meshes: Iterable[np.ndarray], **more: Any) -> None:
    landmarks = np.empty((len(alignments), 68, 2), np.float32)
    for slot, mesh in enumerate(meshes):
        landmarks[slot] = to_crop(landmarks_68(mesh), alignments[slot])
    np.savez(shard, alignments=alignments, landmarks=landmarks, **more)


def _write_alignments(recipe: CropRecipe, job: tuple[Path, bool], shard: Path) -> None:
    faces, is_cropped = job
    frames = zip(read_meshes(faces), read_faces(faces, "sizes"), strict=True)
    save_alignments(shard, [alignment_of(mesh, size, is_cropped, recipe) for mesh, size in frames], read_meshes(faces))


def read_alignments(frames: pd.DataFrame, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """The mesh's landmarks as ``(frames, 68, 2)`` crop pixels, and the ``(frames, 2, 3)`` alignments."""
    points, alignments = np.empty((len(frames), 68, 2), np.float32), np.empty((len(frames), 2, 3))
    slots = frames["slot"].to_numpy()
    for name, rows in frames.groupby("alignments").indices.items():
        with np.load(folder / name) as shard:
            points[rows], alignments[rows] = shard["landmarks"][slots[rows]], shard["alignments"][slots[rows]]
    return points, alignments


def landmarks_in_crops(frames: pd.DataFrame, folder: Path) -> np.ndarray:
    """``(frames, 68, 2)`` crop pixels: the corpus's own landmarks where a row names some, else the mesh's."""
    (points, alignments), numbers = read_alignments(frames, folder), frames["frame"].to_numpy()
    for path, rows in frames.groupby("landmarks").indices.items():
        if path:
            points[rows] = to_crop(read_landmarks(Path(path), numbers[rows]), alignments[rows])
    return points
