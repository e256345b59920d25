"""The two trainings that need no AU labels: the PI-map generator and the identity encoder."""

from functools import lru_cache, partial

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from au_pipeline.evaluation.identity import verification_accuracy
from au_pipeline.methods.piap_df.losses import identity_loss, pixel_interest_loss
from au_pipeline.methods.piap_df.networks import Generator
from au_pipeline.methods.piap_df.regions import draw_maps
from au_pipeline.methods.piap_df.settings import PiapSettings
from au_pipeline.training.augmentation import Pictures, warp
from au_pipeline.training.batches import Draw
from au_pipeline.training.encoder import Encoder
from au_pipeline.training.shares import Logged, Shares
from au_pipeline.training.stage import Stage
from au_pipeline.training.trainer import Trainer

_CACHED_MAP_PIXELS = 2**29
_VALIDATION_MAP_PIXELS = 2**22
_VALIDATION_FACES = 1000

WithTargets = tuple[Pictures, Tensor]


def _parts(frames: pd.DataFrame, most_validation: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    validation = frames[frames["part"] == "validation"]
    every = max(1, -(-len(validation) // most_validation))
    return frames[frames["part"] == "train"], validation.iloc[::every]


class GeneratorStage(Stage[WithTargets]):
    """Stage 1: learn the regions that are drawn from each frame's ``landmarks``."""

    def __init__(self, trainer: Trainer, settings: PiapSettings, frames: pd.DataFrame, aus: list[int]) -> None:
        self.trainer, size = trainer, settings.maps.size
        pixels = len(aus) * size**2
        train, self.validation = _parts(frames, max(32, _VALIDATION_MAP_PIXELS // pixels))
        self.frame_count, self._pictures = len(train), trainer.pictures(train)
        self.networks = self.product = trainer.place(Generator(settings.maps, len(aus)))
        self.optimisers = [trainer.optimiser(self.product.parameters(), settings.schedules.generator)]
        self.compilable = [self.product]
        self._draw = partial(draw_maps, aus=aus, crop_size=trainer.size, map_size=size)
        landmarks = train["landmarks"].to_numpy()
        self._maps = lru_cache(_CACHED_MAP_PIXELS // pixels)(lambda row: self._draw(landmarks[row]))

    def read(self, draw: Draw) -> WithTargets:
        rows = draw.rows(self.frame_count)
        return self._pictures(rows, draw), torch.from_numpy(np.stack([self._maps(row) for row in rows]))

    def step(self, shares: Shares[WithTargets], index: int) -> Logged:
        return shares.descend(self.optimisers[0], self._losses)

    def _losses(self, batch: WithTargets) -> Logged:
        pictures, maps = batch
        images, moved = pictures.augmented(), warp(maps / 255, pictures.warps)
        with self.trainer.autocast():
            return {"loss": pixel_interest_loss(self.product(images), moved)}

    def validate(self) -> dict[str, float]:
        logits = self.trainer.tensor(self.trainer.apply(self.product, self.validation))
        maps = self.trainer.tensor(np.stack([self._draw(points) for points in self.validation["landmarks"]])) / 255
        learned, drawn = logits > 0, maps > 0.5
        overlap = (learned & drawn).sum() / (learned | drawn).sum().clamp(min=1)
        return {
            "validation_loss": float(pixel_interest_loss(logits, maps)),
            "validation_overlap": float(overlap),
        }


class IdentityStage(Stage[WithTargets]):
    """Name the training people, so that the cosine of two vectors compares people."""

    def __init__(self, trainer: Trainer, settings: PiapSettings, frames: pd.DataFrame) -> None:
        self.trainer = trainer
        train, self.validation = _parts(frames, _VALIDATION_FACES)
        self.frame_count, self._pictures = len(train), trainer.pictures(train)
        self.classes, people = pd.factorize(train["person"], sort=True)
        self.encoder = trainer.place(Encoder(settings.encoder, trainer.size, len(people)))
        self.networks, self.product, self.compilable = self.encoder, self.encoder.backbone, [self.encoder]
        self.optimisers = [trainer.optimiser(self.encoder.parameters(), settings.schedules.identity)]

    def read(self, draw: Draw) -> WithTargets:
        rows = draw.rows(self.frame_count)
        return self._pictures(rows, draw), torch.from_numpy(self.classes[rows])

    def step(self, shares: Shares[WithTargets], index: int) -> Logged:
        return shares.descend(self.optimisers[0], self._losses)

    def _losses(self, batch: WithTargets) -> Logged:
        images, people = batch[0].augmented(), batch[1]
        with self.trainer.autocast():
            vectors = self.encoder(images).vector
        return {"loss": identity_loss(vectors, self.encoder.head.weight, people)}

    def validate(self) -> dict[str, float]:
        vectors = self.trainer.apply(lambda images: self.encoder(images).vector, self.validation)
        accuracy = verification_accuracy(vectors, self.validation["person"].to_numpy(), self.trainer.seed)
        return {} if accuracy is None else {"verification_accuracy": accuracy}
