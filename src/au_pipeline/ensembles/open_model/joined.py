"""The two networks as one, from a face's crop and landmarks to the table's values."""

import pandas as pd
import torch
from torch import Tensor, nn

from au_pipeline.ensembles.open_model.cuts import choose_cuts
from au_pipeline.ensembles.open_model.examples.shards import landmarks_of
from au_pipeline.ensembles.open_model.examples.targets import BINARY, CLASSED, GRADED, PRESENCE, TARGETS
from au_pipeline.ensembles.open_model.networks import MIDDLE_LEVEL, PixelNetwork, ShapeNetwork
from au_pipeline.ensembles.open_model.settings import DecisionSettings
from au_pipeline.training.augmentation import to_grey
from au_pipeline.training.trainer import Trainer

THRESHOLD = 0.5
_FACES_AT_ONCE = 32


class Joined(nn.Module):
    """A weighted mean of the networks' values, less ``cuts``, which put every AU's threshold at one half."""

    cuts: Tensor

    def __init__(self, pixels: PixelNetwork, shape: ShapeNetwork, settings: DecisionSettings) -> None:
        super().__init__()
        self.pixels, self.shape, self.settings = pixels, shape, settings
        self.register_buffer("cuts", torch.zeros(len(TARGETS)))

    def raw(self, images: Tensor, points: Tensor) -> Tensor:
        """Logits and levels, from RGB crops in [0, 1] and the landmarks in them."""
        return self.pixels(to_grey(images)).lerp(self.shape(points), self.settings.shape_share) - self.cuts

    @torch.no_grad()
    def calibrate(self, trainer: Trainer, photographs: pd.DataFrame) -> None:
        """Set the cuts from these examples."""
        starts = range(0, len(photographs), _FACES_AT_ONCE)
        batches = (photographs[start : start + _FACES_AT_ONCE] for start in starts)
        logits = torch.cat([self.raw(trainer.images(rows), trainer.tensor(landmarks_of(rows))) for rows in batches])
        self.cuts += trainer.tensor(choose_cuts(logits.cpu().numpy(), photographs, self.settings))

    def forward(self, crop: Tensor, alignment: Tensor, landmarks: Tensor) -> Tensor:
        points = landmarks @ alignment[:, :, :2].mT + alignment[:, None, :, 2]
        # A corpus that comes cropped is scored even where no mesh fits.
        points = torch.where(points.isnan(), self.shape.mean.view(68, 2), points)
        values = self.raw(crop.permute(0, 3, 1, 2) / 255, points)
        probabilities = (self.settings.sharpness * values[:, BINARY]).sigmoid()
        # An AU that is only just present is a trace, whatever level it would have if it were sure.
        sureness = 2 * probabilities[:, : len(PRESENCE)] - 1
        levels = (sureness >= 0) * (1 + sureness * (values[:, GRADED] + MIDDLE_LEVEL - 1).clamp(0, 4))
        return torch.cat([probabilities, levels, values[:, CLASSED].softmax(1)], 1)
