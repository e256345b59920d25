"""Filling the crop store."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.crops.store import FORMAT_VERSION, Encoding, write_shard
from au_pipeline.errors import UserError
from au_pipeline.files import fingerprint
from au_pipeline.preparation.extraction import Source, read_source, sources_by_batch
from au_pipeline.preparation.shards import PreparationSettings, make_shards

_JPEG_SHARE_OF_RAW = 0.35


def plan_crops(
    frames: pd.DataFrame, alignments: dict[str, str], recipe: CropRecipe, folder: Path, settings: PreparationSettings
) -> tuple[Encoding, pd.Series]:
    """The store's encoding and each batch's shard, once it is certain that the missing ones fit on the disk."""
    raw_gb = (frames.groupby("batch")["slot"].max() + 1) * recipe.size**2 * 3 / 1e9
    encoding: Encoding = "raw" if raw_gb.sum() <= settings.raw_limit_gb else "jpeg"
    names = pd.Series(alignments).map(lambda name: f"crops/{fingerprint(name, encoding, FORMAT_VERSION)}.arrow")
    missing = names.map(lambda name: not (folder / name).exists())
    folder.mkdir(parents=True, exist_ok=True)
    _check_room(folder, raw_gb[missing].sum() * (1 if encoding == "raw" else _JPEG_SHARE_OF_RAW))
    return encoding, names


def store_crops(frames: pd.DataFrame, recipe: CropRecipe, folder: Path, settings: PreparationSettings) -> pd.DataFrame:
    """Add ``shard``, the file that holds the frame's crop. Only crops that finding the faces did not cut are cut."""
    alignments = frames.groupby("batch")["alignments"].first().to_dict()
    encoding, names = plan_crops(frames, alignments, recipe, folder, settings)
    shards = {folder / names[b]: (sources, folder / alignments[b]) for b, sources in sources_by_batch(frames).items()}
    make_shards(partial(_write_crops, recipe, encoding), shards, "Cropping", settings.workers_for(frames["file"]))
    return frames.assign(shard=frames["batch"].map(names))


def _check_room(folder: Path, needed_gb: float) -> None:
    free_gb = shutil.disk_usage(folder).free / 1e9
    if needed_gb > free_gb:
        raise UserError(
            f"The crops need about {needed_gb:.1f} GB in {folder}, and {free_gb:.1f} GB is free. Make room, "
            "link that folder to a larger disk, or compress the crops with preparation.raw_limit_gb=0."
        )


def _write_crops(recipe: CropRecipe, encoding: Encoding, job: tuple[list[Source], Path], shard: Path) -> None:
    sources, alignments = job
    pictures = (frame.picture for source in sources for frame in read_source(source.file))
    crops = (
        None if np.isnan(alignment).any() else recipe.cut(picture, alignment)
        for picture, alignment in zip(pictures, np.load(alignments)["alignments"], strict=True)
    )
    write_shard(shard, crops, recipe.size, encoding)
