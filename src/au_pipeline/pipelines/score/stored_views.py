"""Stored crops, shown to a bundle as `predict` would show it the frames."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.bundle.model import FaceView, Past
from au_pipeline.crops.recipe import CropRecipe, Cut, from_crop
from au_pipeline.crops.store import CropStore
from au_pipeline.preparation.alignment import read_alignments
from au_pipeline.preparation.extraction import opens_track


@dataclass(frozen=True)
class Stored:
    """One recipe's ``shard``, ``slot`` and ``alignments`` for each frame, and the folder that they lie in."""

    frames: pd.DataFrame
    folder: Path


def stored_views(frames: pd.DataFrame, stores: Mapping[CropRecipe, Stored]) -> Iterator[FaceView]:
    """A view of each frame. Only a bundle that remembers needs the frames' ``seconds``, and them in order."""
    cuts = {}
    for recipe, stored in stores.items():
        rows = frames[["video", "frame"]].merge(stored.frames, how="left", validate="1:1")
        in_crops, alignments = read_alignments(rows, stored.folder)
        cuts[recipe] = map(Cut, CropStore(stored.folder).each(rows), alignments)
    # Every recipe has the same landmarks in the picture, so the last one's serve.
    landmarks = from_crop(in_crops, alignments)
    past: Past = {}
    times = frames.get("seconds", np.zeros(len(frames)))
    for points, seconds, is_new in zip(landmarks, times, opens_track(frames), strict=True):
        past = {} if is_new else past
        yield FaceView({recipe: next(cut) for recipe, cut in cuts.items()}, points, seconds, past)
