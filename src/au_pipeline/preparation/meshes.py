"""Finding the subject's face in every frame, and storing its box and mesh.

Decoding can cost more than finding the face, so the same pass cuts the crops. Whose face is the subject's is
known only at a video's end, so until then every face's mesh and crop wait on disk.
"""

import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from au_pipeline.corpora.frame_table import CROPPED
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.crops.store import Encoding, encode_crop, write_encoded
from au_pipeline.errors import UserError
from au_pipeline.faces import FINDER_VERSION
from au_pipeline.faces.main_face import main_faces
from au_pipeline.faces.models import prepare_face_models
from au_pipeline.files import atomic_path, fingerprint
from au_pipeline.preparation.alignment import alignments_name, whole_picture
from au_pipeline.preparation.cropping import plan_crops
from au_pipeline.preparation.extraction import Source, sources_by_batch
from au_pipeline.preparation.face_shard import MESH_SHAPE, read_faces, write_faces
from au_pipeline.preparation.shards import PreparationSettings, make_shards
from au_pipeline.preparation.sightings import sight_faces

_NO_MESH = np.full(MESH_SHAPE, np.nan, np.float32)
_NO_BOX = np.full(4, np.nan, np.float32)


@dataclass(frozen=True, slots=True)
class _Spooled:
    """Where a mesh, and then a crop, lie in the spool."""

    box: np.ndarray
    start: int
    crop_bytes: int


def faces_name(batch: str) -> str:
    return f"faces/{fingerprint(batch, FINDER_VERSION)}"


def find_faces(frames: pd.DataFrame, recipe: CropRecipe, folder: Path, settings: PreparationSettings) -> pd.DataFrame:
    """Add ``face_found``, and ``faces``: the shard with the frame's box and mesh."""
    batches = sources_by_batch(frames)
    names = {batch: faces_name(batch) for batch in batches}
    if not all((folder / name).exists() for name in names.values()):
        prepare_face_models()
    alignments = {batch: alignments_name(name, recipe) for batch, name in names.items()}
    encoding, crops = plan_crops(frames, alignments, recipe, folder, settings)
    shards = {folder / names[batch]: (sources, folder / crops[batch]) for batch, sources in batches.items()}
    make_shards(partial(_write_faces_and_crops, recipe, encoding), shards, "Finding faces", settings.workers)

    slots, found, decoded = frames["slot"].to_numpy(), np.zeros(len(frames), bool), np.zeros(len(frames), bool)
    for batch, rows in frames.groupby("batch").indices.items():
        in_shard = read_faces(folder / names[batch], "found")
        rows = rows[slots[rows] < len(in_shard)]
        found[rows], decoded[rows] = in_shard[slots[rows]], True
    # A video can hold packets that give no picture, so only now is its length certain.
    if len(lost := frames[~decoded & frames["listed"]]):
        raise UserError(
            f"{lost['file'].iloc[0]} has a label for frame {lost['frame'].iloc[0]}, counted from 0, but gives fewer "
            "frames than it claims to hold. Copy it again, or remove its last labels."
        )
    return frames.assign(faces=frames["batch"].map(names), face_found=found)[decoded].reset_index(drop=True)


def _write_faces_and_crops(recipe: CropRecipe, encoding: Encoding, job: tuple[list[Source], Path], shard: Path) -> None:
    sources, crop_shard = job
    with tempfile.TemporaryFile(dir=shard.parent) as spool:
        frames = [frame for source in sources for frame in _spool_source(source, recipe, encoding, spool)]

        def read(start: int, length: int) -> bytes:
            spool.seek(start)
            return spool.read(length)

        with atomic_path(crop_shard) as draft:
            crops = (read(kept.start + _NO_MESH.nbytes, kept.crop_bytes) if kept else None for kept, _ in frames)
            write_encoded(draft, crops, recipe.size, encoding)
        boxes = np.array([kept.box if kept else _NO_BOX for kept, _ in frames], np.float32)
        meshes = (read(kept.start, _NO_MESH.nbytes) if kept else _NO_MESH.tobytes() for kept, _ in frames)
        write_faces(shard, boxes, np.array([size for _, size in frames]), meshes)


def _spool_source(
    source: Source, recipe: CropRecipe, encoding: Encoding, spool: IO[bytes]
) -> list[tuple[_Spooled | None, tuple[int, int]]]:
    """For each frame, the subject's place in the spool, and the picture's width and height."""

    def keep(picture: np.ndarray, alignment: np.ndarray, box: np.ndarray, mesh: np.ndarray) -> _Spooled:
        start = spool.tell()
        spool.write(mesh.astype(np.float32).tobytes())
        return _Spooled(box, start, spool.write(encode_crop(recipe.cut(picture, alignment), encoding)))

    spooled: dict[tuple[int, int | None], _Spooled] = {}
    per_frame, sizes = [], []
    for index, (picture, faces) in enumerate(sight_faces(source)):
        sizes.append((picture.shape[1], picture.shape[0]))
        faces = faces[:1] if source.framing == CROPPED else faces
        for face in faces:
            spooled[index, face.track] = keep(picture, recipe.align(face.mesh), face.box, face.mesh)
        if source.framing == CROPPED and not faces:
            spooled[index, None] = keep(picture, whole_picture(sizes[-1], recipe), _NO_BOX, _NO_MESH)
        per_frame.append([replace(face, mesh=_NO_MESH) for face in faces])
    is_alone = source.framing == CROPPED
    subject = [faces[0] if faces else None for faces in per_frame] if is_alone else main_faces(per_frame)
    return [(spooled.get((i, face.track if face else None)), sizes[i]) for i, face in enumerate(subject)]
