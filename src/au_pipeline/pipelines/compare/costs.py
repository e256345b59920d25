"""How large and how fast bundles are."""

import time
from itertools import count
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.bundle.model import FaceView, Model, Past
from au_pipeline.crops.recipe import Cut

_ROUNDS = 7
_FACES_A_ROUND = 4


def megabytes(folder: Path) -> float:
    """Of the files that `predict` runs."""
    return sum((folder / file).stat().st_size for file in {part.file for part in read_manifest(folder).parts}) / 1e6


def milliseconds_a_face(folders: list[Path]) -> list[float]:
    """Each bundle's median processor time. They take turns, so that other work on the machine affects all alike."""
    videos = [_Video(Model(folder, threads=1)) for folder in folders]
    with threadpool_limits(1):
        rounds = [[video.time_next_frames() for video in videos] for _ in range(_ROUNDS)]
    return (1000 * np.median(rounds, axis=0) / _FACES_A_ROUND).tolist()


class _Video:
    """One face of noise, at the model's own frame rate. No part's work depends on what a crop shows."""

    def __init__(self, model: Model) -> None:
        noise = np.random.default_rng(0)
        self._model, self._landmarks = model, noise.uniform(0, 100, (68, 2))
        self._cuts = {
            recipe: Cut(noise.integers(0, 256, (recipe.size, recipe.size, 3), np.uint8), np.eye(2, 3))
            for recipe in model.recipes
        }
        rate = max((part.memory.frame_rate for part in model.manifest.parts if part.memory), default=1)
        self._times = count(0, 1 / rate)
        self._past: Past = {}

    def time_next_frames(self) -> float:
        views = [FaceView(self._cuts, self._landmarks, next(self._times), self._past) for _ in range(_FACES_A_ROUND)]
        start = time.process_time()
        self._model.predict(views)
        return time.process_time() - start
