"""Running a bundle's parts."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnxruntime

from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.crops.recipe import CropRecipe


def open_session(model: Path | bytes, threads: int = 1) -> onnxruntime.InferenceSession:
    """Load an ONNX file for the CPU."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Model:
    """A loaded bundle: aligned crops in, probabilities out."""

    def __init__(self, folder: Path, threads: int = 1) -> None:
        self.manifest = read_manifest(folder)
        self.recipes = {entry.recipe for part in self.manifest.parts for entry in part.inputs}
        self._sessions = [open_session(folder / part.file, threads) for part in self.manifest.parts]

    def predict(self, crops: Mapping[CropRecipe, np.ndarray]) -> np.ndarray:
        """``(faces, outputs)`` probabilities, from a batch of crops for each of ``recipes``."""
        columns: dict[str, np.ndarray] = {}
        for part, session in zip(self.manifest.parts, self._sessions, strict=True):
            (values,) = session.run(None, {entry.name: crops[entry.recipe] for entry in part.inputs})
            columns.update(zip(part.outputs, values.T, strict=True))
        return np.stack([columns[name] for name in self.manifest.outputs], axis=1)
