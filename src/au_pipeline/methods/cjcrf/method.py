"""CJCRF's two trainings on a fold's frames. Each is kept under a fingerprint of what made it."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline import shape
from au_pipeline.crops.store import CropStore
from au_pipeline.facs import au_columns
from au_pipeline.files import atomic_path, fingerprint, source_fingerprint
from au_pipeline.methods.cjcrf.constraint import Examples, learn_prior
from au_pipeline.methods.cjcrf.fitting import fit_cascade
from au_pipeline.methods.cjcrf.samples import Faces
from au_pipeline.methods.cjcrf.settings import CjcrfSettings
from au_pipeline.shape.arrays import read_npz, to_npz
from au_pipeline.shape.cascade import Cascade
from au_pipeline.shape.prior import ShapePrior
from au_pipeline.tables import table_fingerprint
from au_pipeline.training.trained import Curve, Trained, train_once

# The column of frames' (68, 2) landmarks.
LANDMARKS = "points"

_CROPS_AT_ONCE = 32


def examples(frames: pd.DataFrame, points: list[int] | slice = slice(None)) -> Examples:
    """The frames' shapes and labels."""
    return np.stack(list(frames[LANDMARKS]))[:, points], frames[au_columns(frames)].to_numpy(np.float32)


def train_and_validation(frames: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return frames[frames["part"] == "train"], frames[frames["part"] == "validation"]


@dataclass(frozen=True)
class Cjcrf:
    """Frames have their ``person``, ``part``, ``shard``, ``slot``, AUs and, in crop pixels, ``points``."""

    settings: CjcrfSettings
    seed: int
    crops: CropStore
    folder: Path

    def learn_constraint(self, title: str, frames: pd.DataFrame) -> Trained:
        points, rbm = self.settings.points, self.settings.rbm
        train, validation = (examples(part, points) for part in train_and_validation(frames))
        return self._once(title, frames, (points, rbm), lambda: learn_prior(title, train, validation, rbm, self.seed))

    def train_cascade(self, title: str, frames: pd.DataFrame, constraint: Trained) -> Trained:
        def train() -> tuple[Cascade, Curve, int]:
            train, validation = map(self._faces, train_and_validation(frames))
            # Not in the system's temporary folder, which is often memory.
            with tempfile.TemporaryDirectory(prefix=".partial-", dir=self.folder) as scratch:
                prior = self.load_prior(constraint)
                fitted = fit_cascade(title, (train, validation), prior, self.settings, self.seed, Path(scratch))
            return *fitted, self.settings.stages

        return self._once(title, frames, (self.settings, constraint.key), train)

    def run(self, trained: Trained, frames: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """``(frames, stages + 1, points, 2)`` shapes from the start on, and the last stage's probabilities."""
        cascade = read_npz(Cascade, self.file(trained))
        shapes = np.empty((len(frames), self.settings.stages + 1, *cascade.start.shape), np.float32)
        probabilities = np.empty((len(frames), len(trained.outputs)), np.float32)
        for first in range(0, len(frames), _CROPS_AT_ONCE):
            rows = slice(first, first + _CROPS_AT_ONCE)
            for stage, estimate in enumerate(cascade.run(self.crops.read(frames.iloc[rows]))):
                shapes[rows, stage], probabilities[rows] = estimate
        return shapes, probabilities

    def load_prior(self, trained: Trained) -> ShapePrior:
        return read_npz(ShapePrior, self.file(trained))

    def file(self, trained: Trained) -> Path:
        return self.folder / f"{trained.key}.npz"

    def _faces(self, frames: pd.DataFrame) -> Faces:
        return Faces(self.crops.reader(frames), *examples(frames))

    def _once(
        self, title: str, frames: pd.DataFrame, recipe: Any, train: Callable[[], tuple[Any, Curve, int]]
    ) -> Trained:
        code = [source_fingerprint(Path(file).parent) for file in (__file__, shape.__file__)]
        key = fingerprint(recipe, self.seed, table_fingerprint(frames), code)
        record = self.folder / f"{key}.json"

        def train_and_keep() -> None:
            model, curve, kept = train()
            trained = Trained(key, au_columns(frames), sorted(set(frames["person"])), curve, kept)
            for path, contents in ((self.file(trained), to_npz(model)), (record, json.dumps(asdict(trained)).encode())):
                with atomic_path(path) as draft:
                    draft.write_bytes(contents)

        train_once(title, record, train_and_keep)
        return Trained(**json.loads(record.read_text(encoding="utf-8")))
