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
from au_pipeline.media.frames import read_frames
from au_pipeline.preparation.extraction import files_by_batch
from au_pipeline.preparation.shards import PreparationSettings, make_shards

_JPEG_SHARE_OF_RAW = 0.35


def store_crops(frames: pd.DataFrame, recipe: CropRecipe, folder: Path, settings: PreparationSettings) -> pd.DataFrame:
    """Add ``shard``: the file of the crop store that holds the frame's crop."""
    raw_gb = frames.drop_duplicates(["batch", "slot"]).groupby("batch").size() * recipe.size**2 * 3 / 1e9
    encoding: Encoding = "raw" if raw_gb.sum() <= settings.raw_limit_gb else "jpeg"
    alignments = frames.groupby("batch")["alignments"].first()
    names = alignments.map(lambda name: f"crops/{fingerprint(name, encoding, FORMAT_VERSION)}.arrow")
    missing = names.map(lambda name: not (folder / name).exists())
    _check_room(folder, raw_gb[missing].sum() * (1 if encoding == "raw" else _JPEG_SHARE_OF_RAW))
    shards = {folder / names[b]: (files, folder / alignments[b]) for b, files in files_by_batch(frames).items()}
    make_shards(partial(_write_crops, recipe, encoding), shards, "Cropping", settings.workers)
    return frames.assign(shard=frames["batch"].map(names))


def _check_room(folder: Path, needed_gb: float) -> None:
    free_gb = shutil.disk_usage(folder).free / 1e9
    if needed_gb > free_gb:
        raise UserError(
            f"The crops need about {needed_gb:.1f} GB in {folder}, and {free_gb:.1f} GB is free. Make room, "
            "link that folder to a larger disk, or compress the crops with preparation.raw_limit_gb=0."
        )


def _write_crops(recipe: CropRecipe, encoding: Encoding, source: tuple[list[Path], Path], shard: Path) -> None:
    files, alignments = source
    pictures = (frame.picture for file in files for frame in read_frames(file))
    crops = (
        None if np.isnan(alignment).any() else recipe.cut(picture, alignment)
        for picture, alignment in zip(pictures, np.load(alignments)["alignments"], strict=True)
    )
    write_shard(shard, crops, recipe.size, encoding)
