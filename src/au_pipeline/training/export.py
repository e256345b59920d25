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


def export_encoder(encoder: Encoder, crops: np.ndarray) -> bytes:
    return export_on_crops(_OnCrops(encoder), crops)


def export_on_crops(network: nn.Module, crops: np.ndarray) -> bytes:
    """A network from ``(n, size, size, 3)`` bytes to probabilities, once ONNX agrees with torch on these crops."""
    example = torch.zeros(2, *crops.shape[1:], dtype=torch.uint8)  # a batch of one would fix that size
    exported = to_onnx(network, {INPUT_NAME: example}, ({0: torch.export.Dim("batch")},))
    with torch.no_grad():
        expected = network(torch.from_numpy(crops)).numpy()
    check_agreement(open_session(exported).run(None, {INPUT_NAME: crops})[0], expected)
    return exported


def to_onnx(network: nn.Module, example: dict[str, Tensor], dynamic_shapes: Any = None) -> bytes:
    """The network, which this moves to the CPU, with the example's keys as the names of its inputs."""
    network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            tuple(example.values()),
            input_names=list(example),
            output_names=["probabilities"],
            dynamic_shapes=dynamic_shapes,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with this machine's paths
    return model.SerializeToString()


def check_agreement(exported: np.ndarray, trained: np.ndarray) -> None:
    error = np.abs(exported - trained).max()
    if not error <= _TOLERANCE:
        raise UserError(f"The exported network differs from the trained one by {error:.2g}. Choose another network.")
