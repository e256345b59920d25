"""What CJCRF's benchmarks share: its parameters, the demo's faces, and OpenCV's SIFT in place of ours."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np
import pandas as pd
from kedro.framework.session import KedroSession
from kedro.framework.startup import bootstrap_project

from au_pipeline.crops.store import CropStore
from au_pipeline.methods.cjcrf.method import Cjcrf
from au_pipeline.methods.cjcrf.settings import CjcrfSettings
from au_pipeline.pipelines.cjcrf.training_nodes import add_true_shapes
from au_pipeline.pipelines.shared.recutting import recut_corpus

PROJECT = Path(__file__).parents[1]


class OpenCvSift:
    """One call a picture, with our cells and smoothing, and the smallest pyramid that OpenCV allows."""

    def __init__(self, crops: np.ndarray, radius: float) -> None:
        self._sift = cv2.SIFT_create(nOctaveLayers=1, sigma=float(np.hypot(0.8, 0.5)))
        self._greys, self._size = [cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY) for crop in crops], radius / 3

    def at(self, shapes: np.ndarray) -> np.ndarray:
        described = [
            self._sift.compute(grey, [cv2.KeyPoint(x, y, self._size, 0) for x, y in points])[1]
            for grey, points in zip(self._greys, shapes.reshape(len(self._greys), -1, 2).tolist(), strict=True)
        ]
        return np.reshape(described, (len(shapes), -1)).astype(np.uint8)


@contextmanager
def describing_with(sift: type) -> Iterator[None]:
    with patch("au_pipeline.shape.cascade.DenseSift", sift), patch("au_pipeline.methods.cjcrf.samples.DenseSift", sift):
        yield


def _context() -> Any:
    bootstrap_project(PROJECT)
    with KedroSession.create(PROJECT) as session:
        return session.load_context()


def default_settings() -> CjcrfSettings:
    return _context().params["cjcrf"]


@contextmanager
def demo() -> Iterator[tuple[Cjcrf, dict[str, pd.DataFrame]]]:
    """The method with nothing trained yet, and each fold's frames. Run `kedro run --pipeline=prepare` first."""
    context = _context()
    load, settings = context.catalog.load, context.params["cjcrf"]
    folders = load("shard_folder"), load("recut_folder")
    tables = load("aligned_faces"), load("crop_store")
    crops = recut_corpus(*tables, settings.recipe, context.params["preparation"], *folders)
    with tempfile.TemporaryDirectory(dir=PROJECT / "data") as scratch:
        method = Cjcrf(settings, 0, CropStore(folders[1]), Path(scratch))
        yield method, add_true_shapes(load("fold_frames"), crops, folders[1])
