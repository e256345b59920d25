"""Running a bundle's parts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from zipfile import BadZipFile

import numpy as np

from au_pipeline.bundle.history import History
from au_pipeline.bundle.hold import Hold
from au_pipeline.bundle.manifest import MANIFEST, Input, Part, damaged, read_manifest
from au_pipeline.bundle.onnx_runner import OnnxRunner
from au_pipeline.crops.recipe import CropRecipe, Cut
from au_pipeline.errors import UserError
from au_pipeline.files import file_digest, fingerprint

# Takes a batch of each input by name, and gives (faces, outputs). Making one raises ValueError for a bad file.
Runner = Callable[[Mapping[str, np.ndarray]], np.ndarray]
# What the parts with a memory, and the holds, keep of one face, for as long as it is in every frame.
Past = dict[object, Any]

OPEN_MODEL = Path(__file__).with_name("open_model")

# By name, as these import scipy, which would add a third to the start of a model that needs neither.
_RUNNERS = {
    "cascade": "au_pipeline.bundle.cascade_runner:CascadeRunner",
    "rbm": "au_pipeline.bundle.rbm_runner:RbmRunner",
}
_KINDS = ("crop", "alignment", "landmarks", "part")


@dataclass(frozen=True)
class FaceView:
    """What a model is shown of one face in one frame: a cut by each of its recipes, and the mesh's 68 landmarks."""

    cuts: Mapping[CropRecipe, Cut]
    landmarks: np.ndarray
    seconds: float = 0
    past: Past = field(default_factory=dict)


class Model:
    """A loaded bundle: faces in, probabilities out. Threads may share it.

    With ``all_outputs``, it also gives those that its maker left out of the default table.
    """

    def __init__(self, folder: Path, threads: int = 1, gpu: bool = False, all_outputs: bool = False) -> None:
        self.folder, self.folders = folder, [folder]
        self.all_outputs, self.may_use_gpu = all_outputs, gpu
        self.manifest = read_manifest(folder)
        self.digest = file_digest(folder / MANIFEST)  # the manifest holds its parts' checksums
        if all_outputs and (everything := self.manifest.all_outputs):
            thresholds = {name: value for name, value in everything.items() if value is not None}
            self.manifest = replace(self.manifest, outputs=list(everything), thresholds=thresholds)
            self.digest = fingerprint(self.digest, everything)
        self.recipes = self.manifest.recipes
        try:
            self._check_wiring()
            self._runners = [self._open(part, threads, gpu) for part in self.manifest.parts]
        except (ValueError, KeyError, BadZipFile) as error:
            raise damaged(folder, error) from error
        self._hold = Hold(self.manifest)
        on_gpu = any(isinstance(runner, OnnxRunner) and runner.on_gpu for runner in self._runners)
        self.device = "cuda" if on_gpu else "cpu"

    def predict(self, faces: Sequence[FaceView]) -> np.ndarray:
        """``(faces, outputs)`` values. Views that share a ``past`` must come in the order of their frames."""
        results: dict[str, np.ndarray] = {}
        columns: dict[str, np.ndarray] = {}
        for part, runner in zip(self.manifest.parts, self._runners, strict=True):
            results[part.name] = _run(part, runner, {e.name: _batch(e, faces, results) for e in part.inputs}, faces)
            columns.update(zip(part.outputs, results[part.name].T, strict=True))
        values = np.array([columns[name] for name in self.manifest.outputs]).T
        if self.manifest.hold:
            for row, face in zip(values, faces, strict=True):
                face.past[self._hold] = self._hold.apply(row, face.seconds, face.past.get(self._hold))
        return values

    def _check_wiring(self) -> None:
        parts = self.manifest.parts
        made = {name for part in parts for name in part.outputs}
        if not made or not set(self.manifest.thresholds) <= set(self.manifest.outputs) <= made:
            raise ValueError("its outputs, thresholds and parts do not agree")
        for place, part in enumerate(parts):
            if not {e.name for e in part.inputs if e.kind == "part"} <= {earlier.name for earlier in parts[:place]}:
                raise ValueError(f"the part {part.name} reads one that does not come before it")

    def _open(self, part: Part, threads: int, gpu: bool) -> Runner:
        if part.runner not in ("onnx", *_RUNNERS) or any(entry.kind not in _KINDS for entry in part.inputs):
            raise UserError(f"This release cannot run the part {part.name} of {self.folder}. Upgrade AU Pipeline.")
        file = self.folder / part.file
        if part.runner == "onnx":
            return OnnxRunner(part, file, threads, gpu)
        return resolve_name(_RUNNERS[part.runner])(part, file)


def _batch(entry: Input, faces: Sequence[FaceView], results: Mapping[str, np.ndarray]) -> np.ndarray:
    if entry.recipe:
        return np.array([getattr(face.cuts[entry.recipe], entry.kind) for face in faces])
    return results[entry.name] if entry.kind == "part" else np.array([face.landmarks for face in faces])


def _run(part: Part, runner: Runner, inputs: Mapping[str, np.ndarray], faces: Sequence[FaceView]) -> np.ndarray:
    if not (part.memory and isinstance(runner, OnnxRunner)):
        return runner(inputs)
    values = []
    for place, face in enumerate(faces):
        one = {name: batch[place : place + 1] for name, batch in inputs.items()}
        values.append(runner.follow(one, face.past.setdefault(runner, History(part.memory)), face.seconds))
    return np.concatenate(values)
