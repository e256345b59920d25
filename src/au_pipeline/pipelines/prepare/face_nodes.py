"""From files to crops, and to the landmarks from which PI maps are drawn."""

from pathlib import Path

import pandas as pd

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.errors import UserError
from au_pipeline.preparation import alignment, cropping, extraction, meshes, people
from au_pipeline.preparation.shards import PreparationSettings


def extract_frames(listed: pd.DataFrame) -> pd.DataFrame:
    return extraction.list_frames(people.without_corpus_people(listed))


def find_faces(
    frames: pd.DataFrame, recipe: CropRecipe, preparation: PreparationSettings, folder: Path
) -> pd.DataFrame:
    if recipe.alignment != "similarity":
        raise UserError("The shared crops are aligned by similarity. Set the alignment in a method's own parameters.")
    return meshes.find_faces(frames, recipe, folder, preparation)


def align_faces(
    faces: pd.DataFrame, recipe: CropRecipe, preparation: PreparationSettings, folder: Path
) -> pd.DataFrame:
    return alignment.align_faces(faces, recipe, folder, preparation.workers_for())


def store_crops(
    aligned: pd.DataFrame, recipe: CropRecipe, preparation: PreparationSettings, folder: Path
) -> pd.DataFrame:
    """The crop store's manifest: a row for each frame that has a crop. It holds no path of this machine."""
    stored = cropping.store_crops(aligned, recipe, folder, preparation)
    return stored[stored["has_crop"]].filter(["role", "subject", "person", "video", "frame", "shard", "slot", "pairs"])


def label_pi_maps(aligned: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Each crop's landmarks. The maps themselves, 17 channels a frame, are drawn from them on demand."""
    has_landmarks = aligned["face_found"] | (aligned["has_crop"] & (aligned["landmarks"] != ""))
    faces = aligned[has_landmarks & aligned["role"].isin([people.CORPUS, people.LANDMARKS])]
    faces = faces[["role", "video", "frame", "slot", "alignments", "landmarks"]]
    points = alignment.landmarks_in_crops(faces, folder).reshape(len(faces), 68 * 2)
    return faces[["role", "video", "frame"]].assign(landmarks=list(points), from_mesh=faces["landmarks"] == "")
