"""The trainings of the two networks, on one mix of photographs, moved photographs and renders."""

from abc import abstractmethod
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.ensembles.open_model.examples.shards import COPY, MOVED, ORIGINAL, RECIPE, RENDERED, landmarks_of
from au_pipeline.ensembles.open_model.examples.targets import BINARY, CLASSED, GRADED, MIRRORED, PRESENCE, TARGETS
from au_pipeline.ensembles.open_model.networks import PixelNetwork, ShapeNetwork, to_grey
from au_pipeline.ensembles.open_model.settings import Mix, PixelSettings, ShapeSettings
from au_pipeline.files import file_digest
from au_pipeline.shape.landmarks import MIRROR_68
from au_pipeline.training.augmentation import as_images, random_warps, warp
from au_pipeline.training.batches import Draw
from au_pipeline.training.losses import au_loss
from au_pipeline.training.shares import Logged, Shares
from au_pipeline.training.stage import Stage
from au_pipeline.training.trained import Trained
from au_pipeline.training.trainer import Trainer
from au_pipeline.training.validation import validation_scores

_RARE_BELOW = 0.1
_SMOOTHING = 0.01  # keeps logits near their thresholds' scale
_INTENSITY_WEIGHT, _EXPRESSION_WEIGHT = 0.02, 0.05
MIDDLE_LEVEL = 3  # a network gives an intensity as its distance from this


def target_losses(outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
    """The weighted losses of presence, intensity and expression. Both are ``(B, targets)``; NaN is unknown."""
    levels, classes = targets[:, GRADED] - MIDDLE_LEVEL, targets[:, CLASSED].nan_to_num()
    is_graded = ~levels.isnan()
    misses = is_graded * F.smooth_l1_loss(outputs[:, GRADED], levels.nan_to_num(), reduction="none")
    surprise = -(classes * outputs[:, CLASSED].log_softmax(1)).sum()
    return {
        "au_loss": au_loss(outputs[:, BINARY], targets[:, BINARY].clamp(_SMOOTHING / 4, 1 - _SMOOTHING)),
        "intensity_loss": _INTENSITY_WEIGHT * misses.sum() / is_graded.sum().clamp(min=1),
        "expression_loss": _EXPRESSION_WEIGHT * surprise / classes.sum().clamp(min=1),
    }


def sampling_weights(examples: pd.DataFrame, mix: Mix) -> np.ndarray:
    """How often each example is drawn."""
    presence, kinds = examples[PRESENCE], examples["kind"].replace(COPY, ORIGINAL)
    rare = presence[kinds == ORIGINAL].mean() < _RARE_BELOW
    shows_rare = (kinds == ORIGINAL) & (presence.loc[:, rare] == 1).any(axis=1)
    weights = 1 + (mix.rare_weight - 1) * shows_rare
    shares = kinds.map({ORIGINAL: mix.photographs, MOVED: mix.moved, RENDERED: mix.rendered})
    return (shares * weights / weights.groupby(kinds).transform("sum")).to_numpy()


class _Samples(NamedTuple):
    inputs: Tensor
    warps: Tensor
    targets: Tensor


class _MixStage(Stage[_Samples]):
    """The last epoch is kept: validation has too few real positives to choose one."""

    def __init__(
        self, trainer: Trainer, network: nn.Module, settings: PixelSettings | ShapeSettings, examples: pd.DataFrame
    ) -> None:
        self.trainer = trainer
        self.examples = examples[examples["part"] == "train"]
        self.validation = examples[(examples["part"] == "validation") & (examples["kind"] == ORIGINAL)]
        self.frame_count = len(self.examples)
        self.targets = self.examples[TARGETS].to_numpy(np.float32)
        self.cumulative = sampling_weights(self.examples, settings.mix).cumsum()
        self.networks = self.product = trainer.place(network)
        learning = [weights for weights in network.parameters() if weights.requires_grad]
        self.optimisers = [trainer.optimiser(learning, settings.schedule)]

    @abstractmethod
    def inputs(self, rows: np.ndarray, is_mirrored: np.ndarray) -> np.ndarray:
        """What is read of the rows."""

    def changed(self, samples: _Samples) -> Tensor:
        """The inputs after any augmentation on the device."""
        return samples.inputs

    @abstractmethod
    def outputs(self, examples: pd.DataFrame) -> np.ndarray:
        """The network's values for unchanged examples."""

    def read(self, draw: Draw) -> _Samples:
        rows = np.searchsorted(self.cumulative, draw.uniform() * self.cumulative[-1])
        warps, targets = random_warps(draw, self.trainer.settings.augmentation), self.targets[rows]
        is_mirrored = (warps[:, 0, 0] < 0).numpy()
        targets = np.where(is_mirrored[:, None], targets[:, MIRRORED], targets)
        return _Samples(torch.from_numpy(self.inputs(rows, is_mirrored)), warps, torch.from_numpy(targets))

    def step(self, shares: Shares[_Samples], index: int) -> Logged:
        return shares.descend(self.optimisers[0], self._losses)

    def _losses(self, samples: _Samples) -> Logged:
        inputs = self.changed(samples)
        with self.trainer.autocast():
            outputs = self.product(inputs)
        terms = target_losses(outputs.float(), samples.targets)
        return {"loss": torch.stack(list(terms.values())).sum(), **terms}

    def validate(self) -> dict[str, float]:
        logits = self.outputs(self.validation)[:, : len(PRESENCE)]
        return validation_scores(logits, self.validation[PRESENCE].to_numpy(np.float32))


class _PixelStage(_MixStage):
    def __init__(self, trainer: Trainer, settings: PixelSettings, examples: pd.DataFrame) -> None:
        super().__init__(trainer, PixelNetwork(settings.encoder, settings.frozen_stages), settings, examples)
        self._read = trainer.crops.reader(self.examples)

    def inputs(self, rows: np.ndarray, is_mirrored: np.ndarray) -> np.ndarray:
        return self._read(rows)

    def changed(self, samples: _Samples) -> Tensor:
        return _relit(warp(to_grey(as_images(samples.inputs)), samples.warps))

    def outputs(self, examples: pd.DataFrame) -> np.ndarray:
        return self.trainer.apply(lambda images: self.product(to_grey(images)), examples)


class _ShapeStage(_MixStage):
    def __init__(self, trainer: Trainer, settings: ShapeSettings, examples: pd.DataFrame) -> None:
        super().__init__(trainer, network := ShapeNetwork(settings.width), settings, examples)
        points = landmarks_of(self.examples)
        self.points = np.stack([points, points[:, MIRROR_68] * [-1, 1] + [RECIPE.size - 1, 0]], dtype=np.float32)
        network.whiten_for(self.points.reshape(-1, 136))

    def inputs(self, rows: np.ndarray, is_mirrored: np.ndarray) -> np.ndarray:
        return self.points[is_mirrored.astype(int), rows]

    @torch.no_grad()
    def outputs(self, examples: pd.DataFrame) -> np.ndarray:
        return self.product(self.trainer.tensor(landmarks_of(examples))).cpu().numpy()


def _relit(grey: Tensor) -> Tensor:
    """Another gamma, uneven light, sharpening and grain: what setting brightness and contrast does not undo."""
    count, _, side, _ = grey.shape
    gamma, shade, edge, grain = torch.rand(4, count, 1, 1, 1, device=grey.device)
    field = F.interpolate(torch.randn(count, 1, 4, 4, device=grey.device), side, mode="bilinear")
    grey = grey.clamp(min=1e-3) ** (0.65 + 0.8 * gamma) * (0.3 * shade * field).exp()
    grey = grey + (1.6 * edge - 0.5) * (grey - F.avg_pool2d(grey, 3, 1, 1, count_include_pad=False))
    return grey + 0.04 * grain**3 * grey.mean((2, 3), keepdim=True) * torch.randn_like(grey)


def train_network(trainer: Trainer, settings: PixelSettings | ShapeSettings, examples: pd.DataFrame) -> Trained:
    """Train the network that the settings describe. It is never handed the people kept for testing."""
    examples = examples[examples["part"] != "test"]

    def build() -> Stage:
        if isinstance(settings, PixelSettings):
            return _PixelStage(trainer, settings, examples)
        return _ShapeStage(trainer, settings, examples)

    title = "Pixel network" if isinstance(settings, PixelSettings) else "Shape network"
    code = [file_digest(Path(__file__).with_name(name)) for name in ("networks.py", "stages.py")]
    return trainer.train(title, build, settings.schedule, frames=examples, outputs=TARGETS, recipe=(settings, code))
