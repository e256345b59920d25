"""The two networks as one, from a face's crop and landmarks to the table's values."""

import numpy as np
import pandas as pd
import torch
from scipy.special import expit, logit
from torch import Tensor, nn

from au_pipeline.ensembles.open_model.examples.shards import COPY, ORIGINAL, landmarks_of
from au_pipeline.ensembles.open_model.examples.targets import BINARY, CLASSED, GRADED, PRESENCE, SIDES, TARGETS
from au_pipeline.ensembles.open_model.networks import PixelNetwork, ShapeNetwork, to_grey
from au_pipeline.ensembles.open_model.stages import MIDDLE_LEVEL
from au_pipeline.evaluation.thresholds import tune_threshold
from au_pipeline.training.trainer import Trainer

THRESHOLD = 0.5
_FACES_AT_ONCE = 32
_ENOUGH_REAL_POSITIVES = 8


class Joined(nn.Module):
    """A weighted mean of the networks' values, less ``cuts``, which put every AU's threshold at one half."""

    cuts: Tensor

    def __init__(self, pixels: PixelNetwork, shape: ShapeNetwork, shape_share: float) -> None:
        super().__init__()
        self.pixels, self.shape, self.shape_share = pixels, shape, shape_share
        self.register_buffer("cuts", torch.zeros(len(TARGETS)))

    def raw(self, images: Tensor, points: Tensor) -> Tensor:
        """Logits and levels, from RGB crops in [0, 1] and the landmarks in them."""
        return (1 - self.shape_share) * self.pixels(to_grey(images)) + self.shape_share * self.shape(points) - self.cuts

    @torch.no_grad()
    def calibrate(self, trainer: Trainer, validation: pd.DataFrame, neutral_alarms: float) -> None:
        """Set the cuts from these examples."""
        starts = range(0, len(validation), _FACES_AT_ONCE)
        batches = (validation[start : start + _FACES_AT_ONCE] for start in starts)
        logits = torch.cat([self.raw(trainer.images(rows), trainer.tensor(landmarks_of(rows))) for rows in batches])
        self.cuts += trainer.tensor(choose_cuts(logits.cpu().numpy(), validation, neutral_alarms))

    def forward(self, crop: Tensor, alignment: Tensor, landmarks: Tensor) -> Tensor:
        points = landmarks @ alignment[:, :, :2].mT + alignment[:, None, :, 2]
        # A corpus that comes cropped is scored even where no mesh fits.
        points = torch.where(points.isnan(), self.shape.mean.view(68, 2), points)
        values = self.raw(crop.permute(0, 3, 1, 2) / 255, points)
        probabilities = values[:, BINARY].sigmoid()
        # An AU that is only just present is a trace, whatever level it would have if it were sure.
        sureness = 2 * probabilities[:, : len(PRESENCE)] - 1
        levels = (sureness >= 0) * (1 + sureness * (values[:, GRADED] + MIDDLE_LEVEL - 1).clamp(0, 4))
        return torch.cat([probabilities, levels, values[:, CLASSED].softmax(1)], 1)


def choose_cuts(logits: np.ndarray, validation: pd.DataFrame, neutral_alarms: float) -> np.ndarray:
    """The logit at which each AU is to switch on, by target. A side takes its AU's.

    It is that of the best F1, raised until at most ``neutral_alarms`` of the neutral photographs show the AU.
    F1 is taken on photographs alone where they have enough positives, and otherwise with the moved ones.
    """
    is_original, is_real = (validation["kind"].isin(kinds).to_numpy() for kinds in ([ORIGINAL], [ORIGINAL, COPY]))
    is_neutral = is_real & (validation["expression_neutral"] == 1).to_numpy()
    cuts = pd.Series(0.0, TARGETS)
    for au, values in zip(PRESENCE, logits.T, strict=False):
        truth = validation[au].to_numpy()
        rows = is_real | (np.nansum(truth[is_original]) < _ENOUGH_REAL_POSITIVES)
        at_rest = values[is_neutral & (truth == 0)]
        floor = np.quantile(at_rest, 1 - neutral_alarms) if len(at_rest) else -np.inf
        cut = max(logit(tune_threshold(expit(values[rows]), truth[rows])), floor)
        cuts[[au, *(side for side in SIDES if side.startswith(au))]] = cut
    return cuts.to_numpy()
