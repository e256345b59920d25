"""The PI-map generator, the decoder, and the two networks that they are trained in."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.piap_df.settings import MapSettings
from au_pipeline.training.augmentation import to_grey
from au_pipeline.training.encoder import Encoded, Encoder

_LOGIT_OF_TYPICAL_COVER = -3.0  # a region covers about 5% of a crop, so maps start there


def _resize(images: Tensor, side: int) -> Tensor:
    if images.shape[-1] == side:
        return images
    if images.shape[-1] % side == 0:
        return F.avg_pool2d(images, images.shape[-1] // side)
    return F.interpolate(images, (side, side), mode="bilinear")


def _separable(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, inputs, 3, padding=1, groups=inputs, bias=False),
        nn.Conv2d(inputs, outputs, 1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _twice(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(_separable(inputs, outputs), _separable(outputs, outputs))


def _map_head(inputs: int, aus: int) -> nn.Conv2d:
    head = nn.Conv2d(inputs, aus, 1)
    assert head.bias is not None
    nn.init.constant_(head.bias, _LOGIT_OF_TYPICAL_COVER)
    return head


class Generator(nn.Module):
    """A U-Net of depthwise-separable convolutions: RGB in [0, 1] to a logit map per AU."""

    def __init__(self, settings: MapSettings, aus: int) -> None:
        super().__init__()
        widths, self.size = settings.generator_widths, settings.size
        self.down = nn.ModuleList(_twice(*pair) for pair in pairwise([3, *widths]))
        self.up = nn.ModuleList(_twice(deep + skip, skip) for deep, skip in pairwise(reversed(widths)))
        self.head = _map_head(widths[0], aus)

    def forward(self, images: Tensor) -> Tensor:
        features, skips = self.down[0](_resize(images, self.size) - 0.5), []
        for level in self.down[1:]:
            skips.append(features)
            features = level(F.max_pool2d(features, 2))
        for level, skip in zip(self.up, reversed(skips), strict=True):
            features = level(torch.cat([F.interpolate(features, skip.shape[-2:]), skip], dim=1))
        return self.head(features)


class Decoder(nn.Module):
    """The encoder's last feature map to a logit map per AU. Each block doubles the side."""

    def __init__(self, settings: MapSettings, inputs: int, aus: int) -> None:
        super().__init__()
        self.size = settings.size
        self.blocks = nn.ModuleList(_separable(*pair) for pair in pairwise([inputs, *settings.decoder_widths]))
        self.head = _map_head(settings.decoder_widths[-1], aus)

    def forward(self, features: Tensor) -> Tensor:
        for block in self.blocks:
            # A transformer's grid is finer than a stride of 32, and so reaches the maps' size early.
            features = block(F.interpolate(features, min(2 * features.shape[-1], self.size)))
        return _resize(self.head(features), self.size)


class JointNetwork(nn.Module):
    """Stage 2: the encoder sees the grey picture only through the generator's maps, a channel per AU."""

    def __init__(self, generator: Generator, encoder: Encoder) -> None:
        super().__init__()
        self.generator, self.encoder = generator, encoder

    def forward(self, images: Tensor) -> Encoded:
        maps = _resize(self.generator(images).sigmoid(), images.shape[-1])
        return self.encoder(maps * to_grey(images).to(maps.dtype))


class PiapNetwork(nn.Module):
    """Stage 3: an RGB encoder and, in training only, a decoder that must rebuild the PI maps."""

    def __init__(self, encoder: Encoder, decoder: Decoder | None) -> None:
        super().__init__()
        self.encoder, self.decoder = encoder, decoder

    def forward(self, images: Tensor) -> tuple[Encoded, Tensor | None]:
        encoded = self.encoder(images)
        return encoded, self.decoder(encoded.feature_map) if self.decoder else None
