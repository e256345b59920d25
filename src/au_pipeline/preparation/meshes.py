"""Finding the subject's face in every frame, and storing its box and mesh."""

from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.faces import FINDER_VERSION
from au_pipeline.faces.main_face import main_faces
from au_pipeline.faces.models import prepare_face_models
from au_pipeline.faces.tracking import track_faces
from au_pipeline.files import fingerprint
from au_pipeline.preparation.extraction import files_by_batch, refuse_missing_frames
from au_pipeline.preparation.shards import make_shards


def find_faces(frames: pd.DataFrame, folder: Path, workers: int | None) -> pd.DataFrame:
    """Add ``face_found``, and ``faces``: the shard with the frame's box and mesh."""
    batches = files_by_batch(frames)
    names = {batch: f"faces/{fingerprint(batch, FINDER_VERSION)}.npz" for batch in batches}
    if not all((folder / name).exists() for name in names.values()):
        prepare_face_models()
    make_shards(_write_faces, {folder / names[b]: files for b, files in batches.items()}, "Finding faces", workers)
    found = {batch: np.load(folder / name)["found"] for batch, name in names.items()}
    # A video can hold packets that give no picture, so only now is its length certain.
    lengths = frames["batch"].map({batch: len(slots) for batch, slots in found.items()})
    refuse_missing_frames(frames.assign(length=lengths)[frames["listed"]])
    frames = frames[frames["slot"] < lengths].reset_index(drop=True)
    face_found = [found[batch][slot] for batch, slot in zip(frames["batch"], frames["slot"], strict=True)]
    return frames.assign(faces=frames["batch"].map(names), face_found=face_found)


def _write_faces(files: list[Path], shard: Path) -> None:
    faces = [face for file in files for face in main_faces([found for _, found in track_faces(file)])]
    meshes, boxes = (np.full((len(faces), *shape), np.nan, np.float32) for shape in [(478, 3), (4,)])
    for slot, face in enumerate(faces):
        if face:
            meshes[slot], boxes[slot] = face.mesh, face.box
    np.savez(shard, found=[face is not None for face in faces], meshes=meshes, boxes=boxes)
