"""The GAN's training, and that of its expression discriminator alone."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.gan import Batch, Gan, GanStep, adam
from au_pipeline.methods.tgan_affc.networks import GreyView
from au_pipeline.methods.tgan_affc.settings import TganSettings
from au_pipeline.training.augmentation import as_images, random_warps, to_grey, warp
from au_pipeline.training.batches import Draw
from au_pipeline.training.shares import Logged, Shares
from au_pipeline.training.stage import Stage
from au_pipeline.training.trainer import Trainer


class Samples(NamedTuple):
    """Stored crops with a whole number each and, for the same-person loss, a partner that is moved alike."""

    crops: Tensor
    warps: Tensor
    targets: Tensor
    partners: Tensor | None


class Pictures:
    """Frames with a whole number each, as the networks see them."""

    def __init__(self, trainer: Trainer, settings: TganSettings, frames: pd.DataFrame, targets: Any) -> None:
        self.trainer, self.frames, self.targets = trainer, frames, np.asarray(targets, np.int64)
        self.view = GreyView(settings.networks, trainer.size).to(trainer.device)
        self._read = trainer.crops.reader(frames)

    def read(self, draw: Draw, partners: np.ndarray | None = None) -> Samples:
        rows = draw.rows(len(self.frames))
        crops, targets = torch.from_numpy(self._read(rows)), torch.from_numpy(self.targets[rows])
        others = None if partners is None else torch.from_numpy(self._read(partners[rows, draw.step % 2]))
        return Samples(crops, random_warps(draw, self.trainer.settings.augmentation), targets, others)

    def moved(self, crops: Tensor, warps: Tensor) -> Tensor:
        return self.view.shrink(warp(to_grey(as_images(crops)), warps))

    def scores(self, model: nn.Module, suffix: str = "") -> dict[str, float]:
        logits = self.trainer.apply(nn.Sequential(self.view, model), self.frames, exact=True)
        return {
            f"validation_loss{suffix}": float(F.cross_entropy(torch.tensor(logits), torch.tensor(self.targets))),
            f"validation_accuracy{suffix}": float(np.mean(logits.argmax(axis=1) == self.targets)),
        }


def find_partners(frames: pd.DataFrame) -> np.ndarray:
    """``(frames, 2)``: the nearest rows before and after with the same person and another expression.

    Neighbours in a video have nearly the same pose. A row that lacks one takes the other, or else itself.
    """
    table = frames[["person", "expression"]].reset_index(drop=True)
    own, people = table.index.to_series(), table["person"]
    classes, rows = table["expression"].groupby(people), own.groupby(people)
    before = rows.shift(1).where(classes.shift(1) != table["expression"]).groupby(people).ffill()
    after = rows.shift(-1).where(classes.shift(-1) != table["expression"]).groupby(people).bfill()
    return np.column_stack([before.fillna(after).fillna(own), after.fillna(before).fillna(own)]).astype(int)


def _parts(trainer: Trainer, settings: TganSettings, frames: pd.DataFrame, classes: list[str]) -> list[Pictures]:
    parts = (frames[frames["part"] == part] for part in ("train", "validation"))
    return [Pictures(trainer, settings, rows, pd.Index(classes).get_indexer(rows["expression"])) for rows in parts]


class GanStage(Stage[tuple[Samples, Samples]]):
    """``faces`` are the identity branch's frames. The last epoch is kept, as the pictures improve to the end."""

    def __init__(
        self, trainer: Trainer, gan: Gan, frames: pd.DataFrame, faces: pd.DataFrame, classes: list[str]
    ) -> None:
        self.networks = self.product = self.gan = trainer.place(gan)
        self.training, self.validation = _parts(trainer, gan.settings, frames, classes)
        self.faces = Pictures(trainer, gan.settings, faces, pd.factorize(faces["person"], sort=True)[0])
        self.partners = find_partners(self.training.frames) if gan.settings.loss_weights.same_person else None
        self._step = GanStep(self.gan, trainer.autocast)
        self.optimisers, self.frame_count = list(self._step.optimisers.values()), len(self.training.frames)

    def read(self, draw: Draw) -> tuple[Samples, Samples]:
        return self.faces.read(draw), self.training.read(draw, self.partners)

    def step(self, shares: Shares[tuple[Samples, Samples]], index: int) -> Logged:
        return self._step(shares.map(lambda pair: self._batch(*pair)), index)

    def _batch(self, faces: Samples, own: Samples) -> Batch:
        moved = self.training.moved
        partners = None if own.partners is None else moved(own.partners, own.warps)
        return Batch(moved(faces.crops, faces.warps), faces.targets, moved(own.crops, own.warps), own.targets, partners)

    def validate(self) -> dict[str, float]:
        scores: dict[str, float] = {}
        for kind in self.gan.heads:
            scores |= self.validation.scores(self.gan.model(kind), f"_{kind}" * (len(self.gan.heads) > 1))
        return scores


class DiscriminatorStage(Stage[Samples]):
    """The paper's CNN-Base. It steps on every batch, whatever it would do in the GAN."""

    def __init__(
        self, trainer: Trainer, settings: TganSettings, network: nn.Module, frames: pd.DataFrame, classes: list[str]
    ) -> None:
        self.trainer = trainer
        self.networks = self.product = trainer.place(network)
        self.training, self.validation = _parts(trainer, settings, frames, classes)
        self.optimisers, self.frame_count = [adam(network, settings)], len(self.training.frames)

    def read(self, draw: Draw) -> Samples:
        return self.training.read(draw)

    def step(self, shares: Shares[Samples], index: int) -> Logged:
        return shares.descend(self.optimisers[0], self._losses)

    def _losses(self, samples: Samples) -> Logged:
        pictures = self.training.moved(samples.crops, samples.warps)
        with self.trainer.autocast():
            return {"loss": F.cross_entropy(self.networks(pictures), samples.targets)}

    def validate(self) -> dict[str, float]:
        return self.validation.scores(self.networks)
