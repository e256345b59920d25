"""Parts that are ONNX files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as ort_errors

from au_pipeline.bundle.history import History
from au_pipeline.bundle.manifest import MANIFEST, Part

# A part with a memory also takes this flag and its state, and gives its new state after its values.
FRESH = "fresh"
State = dict[str, np.ndarray]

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


class OnnxRunner:
    def __init__(self, part: Part, file: Path | bytes, threads: int = 1, gpu: bool = False) -> None:
        try:
            self._session = open_session(file, threads, gpu)
        except _LOAD_ERRORS as error:
            raise ValueError(f"onnxruntime cannot load {part.file}") from error
        self.on_gpu = _CUDA in self._session.get_providers()
        shapes = {entry.name: entry.shape for entry in self._session.get_inputs()}
        for entry in part.inputs:
            shape = shapes.pop(entry.name, None)
            if shape is None or (entry.recipe and entry.kind == "crop" and shape[1:] != [entry.recipe.size] * 2 + [3]):
                raise ValueError(f"{part.file} does not take the crops that {MANIFEST} names")
        if (FRESH in shapes) != (part.memory is not None) or (shapes and not part.memory):
            raise ValueError(f"{part.file} does not take the inputs that {MANIFEST} names")
        self._blank = {name: np.zeros(shape, np.float32) for name, shape in shapes.items() if name != FRESH}

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        single = {name: each.astype(np.float32) if each.dtype == float else each for name, each in inputs.items()}
        return self._session.run(None, single)[0]

    def follow(self, inputs: Mapping[str, np.ndarray], history: History[State], seconds: float) -> np.ndarray:
        """The values for one face's next frame."""
        state, steps = history.before(seconds)
        for _ in range(steps):
            feed = {**inputs, FRESH: np.array(state is None), **(state or self._blank)}
            values, *arrays = self._session.run(None, feed)
            state = dict(zip(self._blank, arrays, strict=True))
        history.keep(seconds, state or {})
        return values
