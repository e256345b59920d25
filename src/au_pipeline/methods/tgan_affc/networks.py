"""The GAN's networks. Their layers are TDGAN's, which the paper takes over."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.settings import NetworkSettings
from au_pipeline.training.augmentation import to_grey

_INCEPTION_SCALE = 0.17
_CONTRAST = 0.2


class GreyView(nn.Module):
    """From ``(B, 3, crop, crop)`` to the grey middle that the networks see, ``(B, 1, size, size)``."""

    shares: Tensor

    def __init__(self, settings: NetworkSettings, crop: int) -> None:
        super().__init__()
        # Averaging over areas as a matrix product, since ONNX and torch do not resize alike.
        edges = crop * (0.5 + settings.view * torch.linspace(-0.5, 0.5, settings.size + 1))
        shares = (edges[:, None] - torch.arange(crop)).clamp(0, 1).diff(dim=0)
        self.register_buffer("shares", shares / shares.sum(dim=1, keepdim=True), persistent=False)

    def shrink(self, grey: Tensor) -> Tensor:
        """Also evens out brightness and contrast: instance norm hides them, so no decoder could give them back."""
        small = self.shares @ grey @ self.shares.T
        return (0.5 + _CONTRAST * F.instance_norm(small, eps=1e-4)).clamp(0, 1)

    def forward(self, crops: Tensor) -> Tensor:
        return self.shrink(to_grey(crops))


class InstanceNorm(nn.Module):
    """``InstanceNorm2d`` and, if ``pooled``, max-pooling.

    Torch has no instance norm for channels-last tensors. So a batch becomes the channels of one picture, which
    gets a batch norm, and is pooled before it is copied back.
    """

    def __init__(self, pooled: bool = False) -> None:
        super().__init__()
        self.pool = nn.MaxPool2d(3, 2, ceil_mode=True) if pooled else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        if not self.training:  # ONNX knows this form
            return self.pool(F.instance_norm(features))
        count, width, *sides = features.shape
        one = features.permute(2, 3, 0, 1).reshape(1, *sides, -1).permute(0, 3, 1, 2)
        pixels = self.pool(F.batch_norm(one, None, None, training=True)).permute(0, 2, 3, 1)
        return pixels.view(*pixels.shape[1:3], count, width).permute(2, 0, 1, 3).contiguous().permute(0, 3, 1, 2)


def _convolution(before: int, after: int, kernel: int, pooled: bool = False) -> nn.Sequential:
    # ReLU commutes with max-pooling, and costs a quarter as much after it.
    convolution = nn.Conv2d(before, after, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, InstanceNorm(pooled), nn.ReLU())


class Inception(nn.Module):
    """Three branches that reach 1, 3 and 5 pixels, added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        narrow = width // 4
        self.branches = nn.ModuleList(
            nn.Sequential(_convolution(width, narrow, 1), *(_convolution(narrow, narrow, 3) for _ in range(depth)))
            for depth in range(3)
        )
        self.join = nn.Conv2d(3 * narrow, width, 1)

    def forward(self, features: Tensor) -> Tensor:
        joined = self.join(torch.cat([branch(features) for branch in self.branches], dim=1))
        return features.add(joined, alpha=_INCEPTION_SCALE).relu()


class Encoder(nn.Sequential):
    """From a grey picture to its code, a small map."""

    def __init__(self, settings: NetworkSettings) -> None:
        widths = settings.encoder_widths
        levels = [_convolution(*pair, settings.kernel, pooled=True) for pair in pairwise([1, *widths])]
        super().__init__(*levels[:2], *(Inception(widths[1]) for _ in range(settings.inception_blocks)), *levels[2:])


class Embedding(nn.Module):
    """Mixes a face code, an expression code and uniform noise."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        width, self.noise_width = settings.encoder_widths[-1], settings.noise_width
        self.mix = nn.Conv2d(2 * width + self.noise_width, width, 3, padding=1)
        self.blocks = nn.ModuleList(nn.Conv2d(width, width, 3, padding=1) for _ in range(settings.embedding_blocks))

    def forward(self, face: Tensor, expression: Tensor) -> Tensor:
        noise = (
            torch.rand(len(face), *face.shape[2:], self.noise_width, device=face.device).permute(0, 3, 1, 2).to(face)
        )
        mixed = F.relu(self.mix(torch.cat([face, expression, noise], dim=1)))
        for block in self.blocks:
            mixed = mixed + F.relu(block(mixed))
        return mixed


class Decoder(nn.Sequential):
    """From an embedding to a grey picture in [0, 1]."""

    def __init__(self, settings: NetworkSettings) -> None:
        widths = [settings.encoder_widths[-1], *settings.decoder_widths]
        levels = [
            nn.Sequential(nn.ConvTranspose2d(before, after, 4, 2, 1, bias=False), InstanceNorm(), nn.ReLU())
            for before, after in pairwise(widths)
        ]
        super().__init__(*levels, nn.Conv2d(widths[-1], 1, 3, padding=1))

    def forward(self, embedding: Tensor) -> Tensor:
        return super().forward(embedding).float().sigmoid()


class Generator(nn.Module):
    """Paints the expression of one picture on the person of another."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.face_encoder, self.expression_encoder = Encoder(settings), Encoder(settings)
        self.embedding, self.decoder = Embedding(settings), Decoder(settings)

    def paint(self, face_code: Tensor, expression_code: Tensor) -> Tensor:
        return self.decoder(self.embedding(face_code, expression_code))

    def forward(self, faces: Tensor, expressions: Tensor) -> Tensor:
        return self.paint(self.face_encoder(faces), self.expression_encoder(expressions))


class Classifier(nn.Module):
    """An encoder and a head: a discriminator, or the model itself."""

    def __init__(self, encoder: nn.Module, head: nn.Module) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def forward(self, pictures: Tensor) -> Tensor:
        return self.head(self.encoder(pictures))
