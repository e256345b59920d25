"""The network, over runs of neighbouring frames.

No convolution is padded in time, and the closing linear layer is written as one more convolution. So a sequence
that is n - 1 frames longer than a clip gives the codes of n clips, and each slice is computed once.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.dpattnet.patches import patch_windows
from au_pipeline.methods.dpattnet.settings import DpattnetSettings, Sizes


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, time_kernel: int, kernel: int, is_last: bool = False) -> None:
        super().__init__()
        self.convolution = nn.Conv3d(inputs, outputs, (time_kernel, kernel, kernel))
        self.norm = None if is_last else nn.BatchNorm2d(outputs)

    def forward(self, sequences: Tensor) -> Tensor:
        slices = self.finish(self.convolution(sequences).transpose(1, 2).flatten(0, 1))
        return slices.unflatten(0, (len(sequences), -1)).transpose(1, 2)

    def finish(self, slices: Tensor) -> Tensor:
        """All that follows the convolution. It mixes no times, so it works on ``(slices, channels, h, w)``."""
        return F.max_pool2d(self.norm(slices.relu()), 2) if self.norm else slices


class PatchEncoder(nn.Sequential):
    """``(B, 3, frames, patch, patch)`` to ``(B, code, targets, 1, 1)``. It reads ``frames`` of them for a target."""

    def __init__(self, sizes: Sizes, in_time: bool) -> None:
        time_kernel, last_frames = (sizes.time_kernel, sizes.last_frames) if in_time else (1, 1)
        widths = zip([3, *sizes.widths], sizes.widths, strict=False)
        super().__init__(
            *(Layer(inputs, outputs, time_kernel, sizes.kernel) for inputs, outputs in widths),
            Layer(sizes.widths[-1], sizes.code, last_frames, sizes.last_side, is_last=True),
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

    def __init__(self, settings: DpattnetSettings, aus: int) -> None:
        super().__init__()
        in_time = {"both": [False, True], "2d": [False], "3d": [True]}[settings.branches]
        self.frames, self.windows = settings.clip_frames, patch_windows(settings.sizes.patch)
        self.encoders = nn.ModuleList(
            nn.ModuleList(PatchEncoder(settings.sizes, branch) for branch in in_time) for _ in self.windows
        )
        self.attention = Attention(aus, len(in_time) * settings.sizes.code, settings.attention == "softmax")

    def forward(self, sequences: Tensor) -> tuple[Tensor, Tensor]:
        """From ``(B, 3, frames, size, size)`` in [0, 1], the logits and attention of each one's targets in turn."""
        codes = []
        for patch, encoders in self.patches(sequences):
            branches = [
                encoder(patch[:, :, self.frames - encoder.frames :].contiguous(memory_format=torch.channels_last_3d))
                for encoder in encoders
            ]
            codes.append(torch.cat(branches, dim=1).flatten(2).transpose(1, 2).flatten(0, 1))
        return self.attention(torch.stack(codes, dim=1))

    def patches(self, crops: Tensor) -> list[tuple[Tensor, list[PatchEncoder]]]:
        """Each patch, as a view of the crops scaled to [-1, 1], with its encoders."""
        scaled = crops * 2 - 1
        return [
            (scaled[..., *window], list(encoders)) for window, encoders in zip(self.windows, self.encoders, strict=True)
        ]  # type: ignore[call-overload]
