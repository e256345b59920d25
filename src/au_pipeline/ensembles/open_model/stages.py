"""The trainings of the two networks, on one mix of photographs, moved photographs and renders."""

from abc import abstractmethod
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.ensembles.open_model.examples.shards import ORIGINAL, RECIPE, landmarks_of
from au_pipeline.ensembles.open_model.examples.targets import MIRRORED, PRESENCE, TARGETS
from au_pipeline.ensembles.open_model.losses import target_losses, twin_loss
from au_pipeline.ensembles.open_model.mixing import Pairs
from au_pipeline.ensembles.open_model.networks import PixelNetwork, ShapeNetwork
from au_pipeline.ensembles.open_model.settings import PixelSettings, ShapeSettings
from au_pipeline.files import file_digest
from au_pipeline.shape.landmarks import mirrored_68
from au_pipeline.training.augmentation import as_images, random_warps, to_grey, warp
from au_pipeline.training.batches import Draw
from au_pipeline.training.shares import Logged, Shares
from au_pipeline.training.stage import Stage
from au_pipeline.training.trained import Trained
from au_pipeline.training.trainer import Trainer
from au_pipeline.training.validation import validation_scores

_CODE = ("losses.py", "mixing.py", "networks.py", "stages.py")


class _Samples(NamedTuple):
    inputs: Tensor
    warps: Tensor
    targets: Tensor
    are_twins: Tensor


class _MixStage(Stage[_Samples]):
    """The last epoch is kept: validation has too few real positives to choose one."""

    frames_a_sample = 2

    def __init__(
        self, trainer: Trainer, network: nn.Module, settings: PixelSettings | ShapeSettings, examples: pd.DataFrame
    ) -> None:
        self.trainer, self.twin_weight = trainer, settings.twin_weight
        self.examples = examples[examples["part"] == "train"]
        self.validation = examples[(examples["part"] == "validation") & (examples["kind"] == ORIGINAL)]
        self.frame_count = len(self.examples)
        self.targets = self.examples[TARGETS].to_numpy(np.float32)
        self.pairs = Pairs(self.examples, settings.mix)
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
        rows, are_twins = self.pairs.draw(draw.uniform(2))
        warps = random_warps(draw, self.trainer.settings.augmentation, each=2)
        inputs = self.inputs(rows, _mirrors(warps).numpy())
        return _Samples(torch.from_numpy(inputs), warps, *map(torch.from_numpy, (self.targets[rows], are_twins)))

    def step(self, shares: Shares[_Samples], index: int) -> Logged:
        return shares.descend(self.optimisers[0], self._losses)

    def _losses(self, samples: _Samples) -> Logged:
        inputs = self.changed(samples)
        with self.trainer.autocast():
            outputs = self.product(inputs)
        outputs = torch.where(_mirrors(samples.warps)[:, None], outputs[:, MIRRORED], outputs).float()
        terms = target_losses(outputs, samples.targets)
        terms["twin_loss"] = self.twin_weight * twin_loss(outputs, samples.are_twins)
        return {"loss": torch.stack(list(terms.values())).sum(), **terms}

    def validate(self) -> dict[str, float]:
        logits = self.outputs(self.validation)[:, : len(PRESENCE)]
        return validation_scores(logits, self.validation[PRESENCE].to_numpy(np.float32))


class _PixelStage(_MixStage):
    def __init__(self, trainer: Trainer, settings: PixelSettings, examples: pd.DataFrame) -> None:
        super().__init__(trainer, PixelNetwork(settings), settings, examples)
        self._read = trainer.crops.reader(self.examples)

    def inputs(self, rows: np.ndarray, is_mirrored: np.ndarray) -> np.ndarray:
        return self._read(rows)

    def changed(self, samples: _Samples) -> Tensor:
        return _relit(warp(to_grey(as_images(samples.inputs)), samples.warps))

    def outputs(self, examples: pd.DataFrame) -> np.ndarray:
        return self.trainer.apply(lambda images: self.product(to_grey(images)), examples)


class _ShapeStage(_MixStage):
    def __init__(self, trainer: Trainer, settings: ShapeSettings, examples: pd.DataFrame) -> None:
        super().__init__(trainer, network := ShapeNetwork(settings), settings, examples)
        points = landmarks_of(self.examples)
        self.points = np.stack([points, mirrored_68(points, RECIPE.size)], dtype=np.float32)
        network.whiten_for(self.points.reshape(-1, 136))

    def inputs(self, rows: np.ndarray, is_mirrored: np.ndarray) -> np.ndarray:
        return self.points[is_mirrored.astype(int), rows]

    @torch.no_grad()
    def outputs(self, examples: pd.DataFrame) -> np.ndarray:
        return self.product(self.trainer.tensor(landmarks_of(examples))).cpu().numpy()


def _mirrors(warps: Tensor) -> Tensor:
    return warps[:, 0, 0] < 0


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
    code = [file_digest(Path(__file__).with_name(name)) for name in _CODE]
    return trainer.train(title, build, settings.schedule, frames=examples, outputs=TARGETS, recipe=(settings, code))
