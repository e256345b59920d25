"""An encoder as an ONNX file that takes stored crops and gives probabilities."""

import logging
import warnings

import numpy as np
import torch
from torch import Tensor, nn

from au_pipeline.bundle.model import open_session
from au_pipeline.errors import UserError
from au_pipeline.training.encoder import Encoder

INPUT_NAME = "crop"
_TOLERANCE = 1e-3


class _OnCrops(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, crop: Tensor) -> Tensor:
        return self.encoder(crop.permute(0, 3, 1, 2) / 255).logits.sigmoid()


def export_encoder(encoder: Encoder, crops: np.ndarray) -> bytes:
    """The ONNX model, once it is shown to agree with torch on the ``(n, size, size, 3)`` crops."""
    network = _OnCrops(encoder).to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            (torch.zeros(2, *crops.shape[1:], dtype=torch.uint8),),  # a batch of one would fix that size
            input_names=[INPUT_NAME],
            output_names=["probabilities"],
            dynamic_shapes=({0: torch.export.Dim("batch")},),
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with this machine's paths
    exported = model.SerializeToString()
    with torch.no_grad():
        expected = network(torch.from_numpy(crops)).numpy()
    error = np.abs(open_session(exported).run(None, {INPUT_NAME: crops})[0] - expected).max()
    if not error <= _TOLERANCE:
        raise UserError(f"The exported encoder differs from the trained one by {error:.2g}. Choose another encoder.")
    return exported
