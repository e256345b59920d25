"""The network a frame at a time, as a bundle runs it: each layer keeps its last inputs, and computes one new slice."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from au_pipeline.bundle.history import History, Memory
from au_pipeline.bundle.manifest import Input, Part
from au_pipeline.bundle.onnx_runner import FRESH, OnnxRunner, State
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.methods.dpattnet.network import Layer, Network
from au_pipeline.training.export import INPUT_NAME, Exporter, check_agreement


class _LayerStep(nn.Module):
    """Time goes into the channels, since onnxruntime's 2D convolutions are far faster than its 3D ones."""

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.layer, self.kept = layer, layer.convolution.kernel_size[0] - 1
        self.weight = nn.Parameter(layer.convolution.weight.transpose(1, 2).flatten(1, 2).contiguous())

    def forward(self, window: Tensor) -> Tensor:
        bias, stacked = self.layer.convolution.bias, window.flatten(0, 1)[None]
        if self.layer.norm:
            return self.layer.finish(nn.functional.conv2d(stacked, self.weight, bias))
        return nn.functional.linear(stacked.flatten(1), self.weight.flatten(1), bias)


class Stream(nn.Module):
    """A trained network on one ``(1, size, size, 3)`` crop. A ``fresh`` face's frame is repeated to fill the clip."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format)  # type: ignore[call-overload]
        self.steps = nn.ModuleList(_LayerStep(layer) for layer in self.network.modules() if isinstance(layer, Layer))
        self.eval().requires_grad_(False)

    def forward(self, crop: Tensor, fresh: Tensor | None = None, *state: Tensor) -> tuple[Tensor, ...]:
        """The probabilities, then the new state. Giving no state is the same as ``fresh``."""
        steps: Iterator[Any] = iter(self.steps)
        earlier, later, codes = iter(state), [], []
        scaled = crop.permute(0, 3, 1, 2) / 127.5 - 1
        for square, encoder in zip(self.network.windows, self.network.encoders, strict=True):
            new = scaled[..., *square]
            for _, step in zip(encoder, steps, strict=False):
                window = new
                if step.kept:
                    before = new.expand(step.kept, -1, -1, -1) if fresh is None else new.where(fresh, next(earlier))
                    window = torch.cat([before, new])
                    later.append(window[1:])
                new = step(window)
            codes.append(new)
        logits, _ = self.network.attend(torch.cat(codes, dim=1))
        return logits.sigmoid(), *later


def export_stream(
    exporter: Exporter,
    network: Network,
    name: str,
    recipe: CropRecipe,
    aus: list[str],
    frame_rate: float,
    crops: np.ndarray,
) -> tuple[Part, bytes]:
    """A bundle's part and its file, once it is shown to give on a few crops what whole clips give in torch."""
    memory = Memory(frame_rate, network.frames)
    part = Part(name, "onnx", f"{name}.onnx", [Input(INPUT_NAME, "crop", recipe)], aus, memory)
    stream, crop = Stream(network), torch.from_numpy(crops[:1])
    state = {f"state_{number}": tensor.clone() for number, tensor in enumerate(stream(crop)[1:])}
    exported = exporter.to_onnx(stream, {INPUT_NAME: crop, FRESH: torch.tensor(True), **state})

    runner, history = OnnxRunner(part, exported), History[State](memory)
    streamed = [runner.follow({INPUT_NAME: one[None]}, history, n / frame_rate) for n, one in enumerate(crops)]
    sequence = torch.from_numpy(crops[np.arange(1 - network.frames, len(crops)).clip(0)])
    expected = stream.network(sequence.permute(3, 0, 1, 2)[None] / 255)[0].sigmoid()
    check_agreement(np.concatenate(streamed), expected.numpy())
    return part, exported
