"""The two networks. Each gives a value for every target: a logit, or for an intensity a level."""

import numpy as np
import torch
from timm.models import EfficientNet, MobileNetV3
from torch import Tensor, nn

from au_pipeline.ensembles.open_model.examples.shards import RECIPE
from au_pipeline.ensembles.open_model.examples.targets import TARGETS
from au_pipeline.ensembles.open_model.settings import PixelSettings, ShapeSettings
from au_pipeline.errors import UserError
from au_pipeline.training.encoder import Encoder

MIDDLE_LEVEL = 3  # a network gives an intensity as its distance from this

# The face's part of the crop. Leaving out hair and walls saves a third of the time.
_ROWS, _COLUMNS = slice(8, 120), slice(16, 112)
_CELL_WIDTH = 64
_LANDMARK_NOISE = 0.15  # crop pixels


class PixelNetwork(nn.Module):
    """Takes grey crops in [0, 1] and sets their brightness and contrast, so neither colour nor exposure can count."""

    def __init__(self, settings: PixelSettings) -> None:
        super().__init__()
        backbone = Encoder(settings.encoder, RECIPE.size, 1, channels=1).backbone
        if not isinstance(backbone, EfficientNet | MobileNetV3):
            raise UserError(f"The open model cannot cut {settings.encoder.name} short. Take a MobileNet.")
        stem = nn.Sequential(backbone.conv_stem, backbone.bn1)
        self.stages = nn.Sequential(stem, *backbone.blocks[: settings.last_stage])
        self.stages[: settings.frozen_stages].requires_grad_(False)
        with torch.no_grad():
            _, width, rows, columns = self.eval()._feature_map(torch.zeros(1, 1, RECIPE.size, RECIPE.size)).shape
        # Faces are aligned, so the head keeps the map's cells apart, where pooling would lose left and right.
        self.head = nn.Sequential(
            nn.Conv2d(width, _CELL_WIDTH, 1, bias=False),
            nn.BatchNorm2d(_CELL_WIDTH),
            nn.ReLU(),
            nn.Flatten(),
            nn.Dropout(0.1),
            nn.Linear(rows * columns * _CELL_WIDTH, len(TARGETS)),
        )
        self.train()

    def forward(self, grey: Tensor) -> Tensor:
        return self.head(self._feature_map(grey))

    def _feature_map(self, grey: Tensor) -> Tensor:
        face = grey[..., _ROWS, _COLUMNS]
        face = face - face.mean((2, 3), keepdim=True)
        return self.stages(face * (face.square().mean((2, 3), keepdim=True) + 1e-5).rsqrt())


class ShapeNetwork(nn.Module):
    """Takes ``(B, 68, 2)`` landmarks in crop pixels."""

    mean: Tensor
    whitening: Tensor

    def __init__(self, settings: ShapeSettings) -> None:
        super().__init__()
        width = settings.width
        self.register_buffer("mean", torch.zeros(136))
        self.register_buffer("whitening", torch.eye(136))
        self.layers = nn.Sequential(
            nn.Linear(136, width),
            nn.SiLU(),
            nn.Dropout(0.1),
            nn.Linear(width, width),
            nn.SiLU(),
            nn.Dropout(0.1),
            nn.Linear(width, len(TARGETS)),
        )

    def whiten_for(self, landmarks: np.ndarray) -> None:
        """Scale each way in which these ``(n, 136)`` shapes vary alike, or the head's pose would drown the AUs."""
        variances, ways = np.linalg.eigh(np.cov(landmarks.T))
        self.mean.copy_(torch.tensor(landmarks.mean(axis=0)))
        self.whitening.copy_(torch.tensor(ways / np.sqrt(variances + 4 * _LANDMARK_NOISE**2)))

    def forward(self, landmarks: Tensor) -> Tensor:
        offsets = landmarks.flatten(1) - self.mean
        if self.training:
            offsets = offsets + _LANDMARK_NOISE * torch.randn(offsets.shape).to(offsets.device)
        return self.layers(offsets @ self.whitening)
