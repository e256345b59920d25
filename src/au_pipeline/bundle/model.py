"""Running a bundle's parts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as ort_errors

from au_pipeline.bundle.manifest import MANIFEST, Part, read_manifest
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.errors import UserError
from au_pipeline.files import file_digest

_CUDA = "CUDAExecutionProvider"
_LOAD_ERRORS = (
    ort_errors.Fail,
    ort_errors.InvalidArgument,
    ort_errors.InvalidGraph,
    ort_errors.InvalidProtobuf,
    ort_errors.NotImplemented,
)


def open_session(model: Path | bytes, threads: int = 1, gpu: bool = False) -> onnxruntime.InferenceSession:
    """Load an ONNX file for the CPU or, with ``gpu``, for CUDA if onnxruntime has it."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    providers: list[Any] = ["CPUExecutionProvider"]
    if gpu and _CUDA in onnxruntime.get_available_providers():
        providers.insert(0, (_CUDA, {"use_tf32": 0}))  # TF32 would move scores in the third place
    return onnxruntime.InferenceSession(model, options, providers=providers)


class Model:
    """A loaded bundle: aligned crops in, probabilities out. Threads may share it."""

    def __init__(self, folder: Path, threads: int = 1, gpu: bool = False) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.digest = file_digest(folder / MANIFEST)  # the manifest holds its parts' checksums
        self.recipes = {entry.recipe for part in self.manifest.parts for entry in part.inputs}
        made = {name for part in self.manifest.parts for name in part.outputs}
        if not made or not set(self.manifest.thresholds) <= set(self.manifest.outputs) <= made:
            raise self._damaged("its outputs, thresholds and parts do not agree")
        self._sessions = [self._open(part, threads, gpu) for part in self.manifest.parts]
        self.device = "cuda" if _CUDA in self._sessions[0].get_providers() else "cpu"

    def predict(self, crops: Mapping[CropRecipe, np.ndarray]) -> np.ndarray:
        """``(faces, outputs)`` probabilities, from a batch of crops for each of ``recipes``."""
        columns: dict[str, np.ndarray] = {}
        for part, session in zip(self.manifest.parts, self._sessions, strict=True):
            (values,) = session.run(None, {entry.name: crops[entry.recipe] for entry in part.inputs})
            columns.update(zip(part.outputs, values.T, strict=True))
        return np.array([columns[name] for name in self.manifest.outputs]).T

    def _open(self, part: Part, threads: int, gpu: bool) -> onnxruntime.InferenceSession:
        if part.runner != "onnx" or any(entry.kind != "crop" for entry in part.inputs):
            raise UserError(f"This release cannot run the part {part.name} of {self.folder}. Upgrade AU Pipeline.")
        try:
            session = open_session(self.folder / part.file, threads, gpu)
        except _LOAD_ERRORS as error:
            raise self._damaged(f"onnxruntime cannot load {part.file}") from error
        wanted = {entry.name: [entry.recipe.size, entry.recipe.size, 3] for entry in part.inputs}
        if wanted != {entry.name: entry.shape[1:] for entry in session.get_inputs()}:
            raise self._damaged(f"{part.file} does not take the crops that {MANIFEST} names")
        return session

    def _damaged(self, cause: str) -> UserError:
        return UserError(f"The bundle {self.folder} is damaged ({cause}). Copy or export it again.")
