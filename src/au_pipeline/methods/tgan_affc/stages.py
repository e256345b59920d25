"""The GAN's training, and that of its expression discriminator alone."""

from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.gan import Batch, Gan, GanStep, adam
from au_pipeline.methods.tgan_affc.networks import GreyView
from au_pipeline.methods.tgan_affc.settings import TganSettings
from au_pipeline.training.augmentation import random_warps, warp
from au_pipeline.training.batches import batch_rows
from au_pipeline.training.loop import Stage, descend
from au_pipeline.training.trainer import Trainer


class Pictures:
    """Frames with a whole number each, as the networks see them."""

    def __init__(self, trainer: Trainer, settings: TganSettings, frames: pd.DataFrame, targets: Any) -> None:
        self.trainer, self.frames, self.targets = trainer, frames, np.asarray(targets, np.int64)
        self.view = GreyView(settings.networks, trainer.size).to(trainer.device)
        self.batch_size = settings.schedule.batch_size

    def batch(self, step: int, partners: np.ndarray | None = None) -> tuple[Tensor, ...]:
        """Moved and mirrored pictures and their numbers, and then one of each row's ``partners``, moved alike."""
        rows = batch_rows(len(self.frames), self.batch_size, step, self.trainer.seed)
        warps = random_warps(len(rows), self.trainer.settings.augmentation)

        def moved(places: np.ndarray) -> Tensor:
            return self.view.shrink(warp(self.view.grey(self.trainer.images(self.frames.iloc[places])), warps))

        batch = moved(rows), torch.from_numpy(self.targets[rows]).to(self.trainer.device)
        return batch if partners is None else (*batch, moved(partners[rows, step % 2]))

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


class GanStage(Stage):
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

    def step(self, index: int) -> dict[str, Tensor]:
        return self._step(Batch(*self.faces.batch(index), *self.training.batch(index, self.partners)), index)

    def validate(self) -> dict[str, float]:
        scores: dict[str, float] = {}
        for kind in self.gan.heads:
            scores |= self.validation.scores(self.gan.model(kind), f"_{kind}" * (len(self.gan.heads) > 1))
        return scores


class DiscriminatorStage(Stage):
    """The paper's CNN-Base. It steps on every batch, whatever it would do in the GAN."""

    def __init__(
        self, trainer: Trainer, settings: TganSettings, network: nn.Module, frames: pd.DataFrame, classes: list[str]
    ) -> None:
        self.trainer = trainer
        self.networks = self.product = trainer.place(network)
        self.training, self.validation = _parts(trainer, settings, frames, classes)
        self.optimisers, self.frame_count = [adam(network, settings)], len(self.training.frames)

    def step(self, index: int) -> dict[str, Tensor]:
        pictures, classes = self.training.batch(index)
        with self.trainer.autocast():
            loss = F.cross_entropy(self.networks(pictures), classes)
        descend(self.optimisers[0], loss)
        return {"loss": loss}

    def validate(self) -> dict[str, float]:
        return self.validation.scores(self.networks)
