"""A further crop store, by a method's own recipe, from the faces that are already found."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.corpora.frame_table import CROPPED
from au_pipeline.crops.recipe import ANCHORS, CropRecipe, Cut
from au_pipeline.crops.store import Encoding, write_shard
from au_pipeline.faces.cutting import cut_face
from au_pipeline.faces.models import prepare_face_models
from au_pipeline.files import fingerprint
from au_pipeline.preparation.alignment import NO_ALIGNMENT, save_alignments, whole_picture
from au_pipeline.preparation.cropping import plan_crops
from au_pipeline.preparation.extraction import Source, read_source, sources_by_batch
from au_pipeline.preparation.face_shard import read_meshes
from au_pipeline.preparation.shards import PreparationSettings, companion_draft, make_shards

_CUTTER_VERSION = 1


def recut(
    frames: pd.DataFrame, recipe: CropRecipe, faces_folder: Path, folder: Path, settings: PreparationSettings
) -> pd.DataFrame:
    """Point aligned frames at a new ``shard`` and ``alignments`` in ``folder``, and add their time in ``seconds``."""
    faces = frames.groupby("batch")["faces"].first()
    alignments = faces.map(lambda name: f"alignments/{fingerprint(name, recipe, ANCHORS, _CUTTER_VERSION)}.npz")
    encoding, crops = plan_crops(frames, alignments.to_dict(), recipe, folder, settings)
    shards = {
        folder / crops[batch]: (sources, faces_folder / faces[batch], folder / alignments[batch])
        for batch, sources in sources_by_batch(frames).items()
    }
    if recipe.alignment == "detector_box":
        prepare_face_models()
    make_shards(partial(_write_shards, recipe, encoding), shards, "Cropping", settings.workers_for(frames["file"]))
    seconds, slots = np.empty(len(frames)), frames["slot"].to_numpy()
    for batch, rows in frames.groupby("batch").indices.items():
        with np.load(folder / alignments[batch]) as shard:
            seconds[rows] = shard["seconds"][slots[rows]]
    return frames.assign(shard=frames["batch"].map(crops), alignments=frames["batch"].map(alignments), seconds=seconds)


def _write_shards(recipe: CropRecipe, encoding: Encoding, job: tuple[list[Source], Path, Path], shard: Path) -> None:
    sources, faces, alignment_shard = job
    alignments, seconds = [], []

    def crops() -> Iterator[np.ndarray | None]:
        frames = ((source, frame) for source in sources for frame in read_source(source.file))
        for (source, frame), mesh in zip(frames, read_meshes(faces), strict=True):
            cut = _cut(recipe, frame.picture, mesh, source.framing == CROPPED)
            alignments.append(cut.alignment if cut else NO_ALIGNMENT)
            seconds.append(frame.timestamp)
            yield cut.crop if cut else None

    write_shard(shard, crops(), recipe.size, encoding)
    with companion_draft(shard, alignment_shard) as draft:
        save_alignments(draft, alignments, read_meshes(faces), seconds=seconds)


def _cut(recipe: CropRecipe, picture: np.ndarray, mesh: np.ndarray, is_cropped: bool) -> Cut | None:
    if not np.isnan(mesh[0, 0]):
        return cut_face(recipe, picture, mesh)
    alignment = whole_picture((picture.shape[1], picture.shape[0]), recipe)
    return Cut(recipe.cut(picture, alignment), alignment) if is_cropped else None
