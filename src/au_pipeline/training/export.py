"""A network as an ONNX file that takes stored crops and gives probabilities."""

import logging
import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from au_pipeline.bundle.onnx_runner import open_session
from au_pipeline.errors import UserError
from au_pipeline.training.augmentation import as_images
from au_pipeline.training.encoder import Encoder

INPUT_NAME = "crop"
_TOLERANCE = 1e-3


class _OnCrops(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, crop: Tensor) -> Tensor:
        return self.encoder(as_images(crop)).logits.sigmoid()


class Exporter:
    """For networks that differ only in their weights, as a method's folds do. Tracing is slow, so they share one."""

    def __init__(self) -> None:
        self._traces: dict[str, torch.onnx.ONNXProgram] = {}

    def encoder(self, encoder: Encoder, crops: np.ndarray) -> bytes:
        return self.on_crops(_OnCrops(encoder), crops)

    def on_crops(self, network: nn.Module, crops: np.ndarray) -> bytes:
        """A network from ``(n, size, size, 3)`` bytes to probabilities, once ONNX agrees with torch on these crops."""
        example = torch.zeros(2, *crops.shape[1:], dtype=torch.uint8)  # a batch of one would fix that size
        exported = self.to_onnx(network, {INPUT_NAME: example}, ({0: torch.export.Dim("batch")},))
        with torch.no_grad():
            expected = network(torch.from_numpy(crops)).numpy()
        check_agreement(open_session(exported).run(None, {INPUT_NAME: crops})[0], expected)
        return exported

    def to_onnx(self, network: nn.Module, example: dict[str, Tensor], dynamic_shapes: Any = None) -> bytes:
        """The network, which this moves to the CPU, with the example's keys as the names of its inputs."""
        network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
        tensors = dict(network.named_buffers(remove_duplicate=False)) | network.state_dict()
        shapes = str([(name, tensor.shape) for name, tensor in [*tensors.items(), *example.items()]])
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            if shapes not in self._traces:  # a fold may lack a class
                self._traces[shapes] = _trace(network, example, dynamic_shapes)
            self._traces[shapes].apply_weights(tensors)
            program = torch.onnx.ONNXProgram(self._traces[shapes].model.clone(), None)
            program.optimize()  # which folds the weights into each other
        model = program.model_proto
        for node in model.graph.node:
            del node.metadata_props[:]  # stack traces, with this machine's paths
        return model.SerializeToString()


def _trace(network: nn.Module, example: dict[str, Tensor], dynamic_shapes: Any) -> torch.onnx.ONNXProgram:
    program = torch.onnx.export(
        network,
        tuple(example.values()),
        input_names=list(example),
        output_names=["probabilities"],
        dynamic_shapes=dynamic_shapes,
        optimize=False,
        verbose=False,
    )
    assert program is not None
    return program


def check_agreement(exported: np.ndarray, trained: np.ndarray) -> None:
    error = np.abs(exported - trained).max()
    if not error <= _TOLERANCE:
        raise UserError(f"The exported network differs from the trained one by {error:.2g}. Choose another network.")
