"""The network, over runs of neighbouring frames.

No convolution is padded in time, and the closing linear layer is written as one more convolution. So a sequence
that is n - 1 frames longer than a clip gives the codes of n clips, and each slice is computed once.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.dpattnet.patches import CANVAS_CORNERS, patch_windows
from au_pipeline.methods.dpattnet.settings import DpattnetSettings, Sizes


class Chosen(NamedTuple):
    """Only some of each sequence's clips, with copies of their last frames for the 2D branch."""

    places: Tensor  # (B, targets)
    stills: Tensor  # (B, 3, targets, size, size)


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, time_kernel: int, kernel: int, is_last: bool = False) -> None:
        super().__init__()
        self.convolution = nn.Conv3d(inputs, outputs, (time_kernel, kernel, kernel))
        self.norm = None if is_last else nn.BatchNorm2d(outputs)

    def forward(self, sequences: Tensor) -> Tensor:
        slices = self.finish(self.convolution(sequences).transpose(1, 2).flatten(0, 1))
        return slices.unflatten(0, (sequences.shape[0], -1)).transpose(1, 2)

    def finish(self, slices: Tensor) -> Tensor:
        """All that follows the convolution. It mixes no times, so it works on ``(slices, channels, h, w)``."""
        return F.max_pool2d(self.norm(slices.relu()), 2) if self.norm else slices


class PatchEncoder(nn.Sequential):
    """``(B, 3, frames, patch, patch)`` to ``(B, code, targets, 1, 1)``. It reads ``frames`` of them for a target."""

    def __init__(self, sizes: Sizes, in_time: bool) -> None:
        time_kernel, last_frames = (sizes.time_kernel, sizes.last_frames) if in_time else (1, 1)
        widths = sizes.widths_3d if in_time else sizes.widths_2d
        super().__init__(
            *(Layer(inputs, outputs, time_kernel, sizes.kernel) for inputs, outputs in pairwise([3, *widths])),
            Layer(widths[-1], sizes.code, last_frames, sizes.last_side, is_last=True),
        )
        self.frames = sizes.frames if in_time else 1


class Attention(nn.Module):
    """Each AU's weights on the patches, and its logit from their weighted sum."""

    def __init__(self, aus: int, width: int, softmax: bool) -> None:
        super().__init__()
        self.softmax = softmax

        def weights(*shape: int) -> nn.Parameter:
            return nn.Parameter(torch.empty(shape).uniform_(-1, 1) / width**0.5)

        self.projection, self.context, self.weight = (
            weights(aus * width, width),
            weights(aus, width),
            weights(aus, width),
        )
        self.bias = nn.Parameter(torch.zeros(aus))

    def forward(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """``(B, patches, width)`` to logits ``(B, AUs)`` and attention ``(B, AUs, patches)``."""
        hidden = F.linear(codes, self.projection).tanh().unflatten(2, self.context.shape)
        scores = (hidden * self.context).sum(dim=3).transpose(1, 2)
        attention = scores.softmax(dim=2) if self.softmax else scores.sigmoid()
        return ((attention @ codes).relu() * self.weight).sum(dim=2) + self.bias, attention


class Network(nn.Module):
    """Nine encoders a branch, run one by one: on a CPU that is faster than a grouped convolution."""

    encoders: Any

    def __init__(self, settings: DpattnetSettings, aus: int) -> None:
        super().__init__()
        in_time = {"both": [False, True], "2d": [False], "3d": [True]}[settings.branches]
        self.frames = settings.clip_frames
        self.windows = [window for window in patch_windows(settings.sizes.patch) for _ in in_time]
        self.encoders = nn.ModuleList(
            PatchEncoder(settings.sizes, branch) for _ in CANVAS_CORNERS for branch in in_time
        )
        self.attention = Attention(aus, len(in_time) * settings.sizes.code, settings.attention == "softmax")

    def forward(self, sequences: Tensor, chosen: Chosen | None = None) -> tuple[Tensor, Tensor]:
        """From ``(B, 3, frames, size, size)`` in [0, 1], the logits and attention of each one's targets in turn."""
        stills = chosen.stills if chosen else sequences[:, :, self.frames - 1 :]
        seen = {1: stills * 2 - 1} | ({self.frames: sequences * 2 - 1} if self.frames > 1 else {})
        codes = []
        for window, encoder in zip(self.windows, self.encoders, strict=True):
            patches = seen[encoder.frames][..., *window].contiguous(memory_format=torch.channels_last_3d)
            code = encoder(patches).flatten(2)
            codes.append(code.take_along_dim(chosen.places[:, None], 2) if chosen and encoder.frames > 1 else code)
        return self.attend(torch.cat(codes, dim=1).transpose(1, 2).flatten(0, 1))

    def start_on_targets(self) -> "Network":
        """Have the 3D encoders begin by seeing only the target frame.

        A random mix of a clip's frames says so little of the last that training silences it behind the ReLU for good.
        """
        for kernel in (layer.convolution.weight for encoder in self.encoders for layer in encoder):
            kernel.data[:, :, :-1] = 0
            kernel.data *= kernel.shape[2] ** 0.5
        return self

    def attend(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """From each target's codes side by side, in the encoders' order."""
        return self.attention(codes.unflatten(1, (len(CANVAS_CORNERS), -1)))
