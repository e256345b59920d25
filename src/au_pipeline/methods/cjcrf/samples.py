"""The cascade's samples, each a face with a current estimate. They wait on disk, a batch a file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from au_pipeline.evaluation.landmarks import pupil_distance
from au_pipeline.methods.cjcrf.settings import CjcrfSettings, Starts
from au_pipeline.shape.arrays import read_npz, to_npz
from au_pipeline.shape.cascade import FIRST_PROBABILITY
from au_pipeline.shape.landmarks import mirrored_68
from au_pipeline.shape.sift import DenseSift

_SAMPLES_A_BATCH = 2048
_CROPS_AT_ONCE = 8  # their gradient maps stay in the processor's cache


@dataclass(frozen=True)
class Faces:
    """``read`` gives the crops of some rows. ``landmarks`` are ``(faces, 68, 2)``, and unknown ``labels`` are NaN."""

    read: Callable[[np.ndarray], np.ndarray]
    landmarks: np.ndarray
    labels: np.ndarray


@dataclass(frozen=True)
class Batch:
    """``rows`` and ``mirrored`` have an entry a crop. The others have one a sample, with a crop's side by side."""

    rows: np.ndarray
    mirrored: np.ndarray
    truth: np.ndarray
    pupils: np.ndarray
    labels: np.ndarray
    shapes: np.ndarray
    probabilities: np.ndarray
    descriptors: np.ndarray

    def residuals(self) -> np.ndarray:
        """What is left for the regressors: the shape's columns, then the AUs'."""
        return np.hstack([(self.truth - self.shapes).reshape(len(self.truth), -1), self.labels - self.probabilities])


class Samples:
    def __init__(self, faces: Faces, settings: CjcrfSettings, folder: Path) -> None:
        self._faces, self._settings, self._folder = faces, settings, folder
        self._files: list[Path] = []
        folder.mkdir()

    def start(self, shape: np.ndarray, starts: Starts, rng: np.random.Generator) -> None:
        """Put each face, and with ``starts.mirror`` its mirror image, at perturbed copies of ``shape``."""
        faces, settings = self._faces, self._settings
        crops = len(faces.labels) * (1 + starts.mirror)
        count = starts.each(crops)
        at_once = _SAMPLES_A_BATCH // count
        for first in range(0, crops, at_once):
            mirrored, rows = np.divmod(np.arange(first, min(first + at_once, crops)), len(faces.labels))
            landmarks = faces.landmarks[rows]
            landmarks[mirrored == 1] = mirrored_68(landmarks[mirrored == 1], settings.crop_size)
            known = landmarks[:, settings.points], pupil_distance(landmarks), faces.labels[rows]
            truth, pupils, labels = (values.repeat(count, axis=0) for values in known)
            shapes = perturb(shape, len(truth), starts, settings.face_size, rng)
            probabilities = np.full(labels.shape, FIRST_PROBABILITY)
            batch = Batch(rows, mirrored == 1, truth, pupils, labels, shapes, probabilities, np.empty(0))
            self._files.append(self._folder / f"{first}.npz")
            self._files[-1].write_bytes(to_npz(self._moved(batch, shapes)))

    def __iter__(self) -> Iterator[Batch]:
        return (read_npz(Batch, file) for file in self._files)

    def set_shapes(self, step: Callable[[Batch], np.ndarray]) -> None:
        self._update(lambda batch: self._moved(batch, step(batch)))

    def set_probabilities(self, step: Callable[[Batch], np.ndarray]) -> None:
        self._update(lambda batch: replace(batch, probabilities=step(batch)))

    def _update(self, change: Callable[[Batch], Batch]) -> None:
        for file, batch in zip(self._files, self, strict=True):
            file.write_bytes(to_npz(change(batch)))

    def _moved(self, batch: Batch, shapes: np.ndarray) -> Batch:
        """The batch at other shapes, with the descriptors there."""
        by_crop, descriptors = shapes.reshape(len(batch.rows), -1, *shapes.shape[1:]), []
        for first in range(0, len(batch.rows), _CROPS_AT_ONCE):
            some = slice(first, first + _CROPS_AT_ONCE)
            crops = self._faces.read(batch.rows[some])
            for place in np.flatnonzero(batch.mirrored[some]):
                crops[place] = cv2.flip(crops[place], 1)
            sift = DenseSift(crops, self._settings.radius * self._settings.face_size)
            descriptors.append(sift.at(np.concatenate(by_crop[some])))
        return replace(batch, shapes=shapes, descriptors=np.concatenate(descriptors))


def perturb(shape: np.ndarray, count: int, starts: Starts, face_size: float, rng: np.random.Generator) -> np.ndarray:
    """Copies of a shape, each scaled, turned and shifted at random."""
    zoom, angle, *shift = rng.uniform(-1, 1, (4, count, 1))
    centre, points = shape.mean(axis=0), (shape - shape.mean(axis=0)) @ (1, 1j)
    points = points * (1 + starts.zoom * zoom) * np.exp(1j * np.radians(starts.degrees) * angle)
    return np.stack([points.real, points.imag], axis=-1) + centre + starts.shift * face_size * np.stack(shift, axis=-1)
