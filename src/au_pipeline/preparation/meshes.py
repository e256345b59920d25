"""Finding the subject's face in every frame, and storing its box and mesh.

Decoding can cost more than finding the face, so the same pass also fills the shards of alignments and crops.
Whose face is the subject's is known only at a video's end, so until then every face's mesh and crop wait on disk.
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
from au_pipeline.files import fingerprint
from au_pipeline.preparation.alignment import NO_ALIGNMENT, alignment_of, alignments_name, save_alignments
from au_pipeline.preparation.cropping import plan_crops
from au_pipeline.preparation.extraction import Source, sources_by_batch
from au_pipeline.preparation.face_shard import MESH_SHAPE, read_faces, read_meshes, write_faces
from au_pipeline.preparation.shards import PreparationSettings, companion_draft, make_shards
from au_pipeline.preparation.sightings import sight_faces

_NO_MESH = np.full(MESH_SHAPE, np.nan, np.float32)
_NO_BOX = np.full(4, np.nan, np.float32)


@dataclass(frozen=True, slots=True)
class _Spooled:
    """Where a mesh, and then a crop, lie in the spool."""

    box: np.ndarray
    alignment: np.ndarray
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
    shards = {folder / names[b]: (sources, folder / alignments[b], folder / crops[b]) for b, sources in batches.items()}
    make_shards(partial(_write_shards, recipe, encoding), shards, "Finding faces", settings.workers_for(frames["file"]))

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


def _write_shards(recipe: CropRecipe, encoding: Encoding, job: tuple[list[Source], Path, Path], shard: Path) -> None:
    sources, alignment_shard, crop_shard = job
    with tempfile.TemporaryFile(dir=shard.parent) as spool:
        frames = [frame for source in sources for frame in _spool_source(source, recipe, encoding, spool)]

        def read(start: int, length: int) -> bytes:
            spool.seek(start)
            return spool.read(length)

        with companion_draft(shard, crop_shard) as draft:
            crops = (read(kept.start + _NO_MESH.nbytes, kept.crop_bytes) if kept else None for kept, _ in frames)
            write_encoded(draft, crops, recipe.size, encoding)
        boxes = np.array([kept.box if kept else _NO_BOX for kept, _ in frames], np.float32)
        meshes = (read(kept.start, _NO_MESH.nbytes) if kept else _NO_MESH.tobytes() for kept, _ in frames)
        write_faces(shard, boxes, np.array([size for _, size in frames]), meshes)
    with companion_draft(shard, alignment_shard) as draft:
        save_alignments(draft, [kept.alignment if kept else NO_ALIGNMENT for kept, _ in frames], read_meshes(shard))


def _spool_source(
    source: Source, recipe: CropRecipe, encoding: Encoding, spool: IO[bytes]
) -> list[tuple[_Spooled | None, tuple[int, int]]]:
    """For each frame, the subject's place in the spool, and the picture's width and height."""
    is_cropped = source.framing == CROPPED
    sizes: list[tuple[int, int]] = []

    def keep(picture: np.ndarray, box: np.ndarray, mesh: np.ndarray) -> _Spooled:
        start, alignment = spool.tell(), alignment_of(mesh, sizes[-1], is_cropped, recipe)
        spool.write(mesh.astype(np.float32).tobytes())
        return _Spooled(box, alignment, start, spool.write(encode_crop(recipe.cut(picture, alignment), encoding)))

    spooled: dict[tuple[int, int | None], _Spooled] = {}
    per_frame = []
    for index, (picture, faces) in enumerate(sight_faces(source)):
        sizes.append((picture.shape[1], picture.shape[0]))
        faces = faces[:1] if is_cropped else faces
        for face in faces:
            spooled[index, face.track] = keep(picture, face.box, face.mesh)
        if is_cropped and not faces:
            spooled[index, None] = keep(picture, _NO_BOX, _NO_MESH)
        per_frame.append([replace(face, mesh=_NO_MESH) for face in faces])
    subject = [faces[0] if faces else None for faces in per_frame] if is_cropped else main_faces(per_frame)
    return [(spooled.get((i, face.track if face else None)), sizes[i]) for i, face in enumerate(subject)]
