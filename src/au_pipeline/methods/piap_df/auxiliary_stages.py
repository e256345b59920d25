"""The two trainings that need no AU labels: the PI-map generator and the identity encoder."""

from functools import lru_cache

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from au_pipeline.evaluation.identity import verification_accuracy
from au_pipeline.methods.piap_df.losses import pixel_interest_loss
from au_pipeline.methods.piap_df.networks import Generator
from au_pipeline.methods.piap_df.regions import draw_maps
from au_pipeline.methods.piap_df.settings import PiapSettings
from au_pipeline.training.augmentation import warp
from au_pipeline.training.batches import batch_rows
from au_pipeline.training.encoder import Encoder
from au_pipeline.training.loop import Stage, descend
from au_pipeline.training.trainer import Trainer

_CACHED_MAP_BYTES = 2**29
_VALIDATION_MAP_BYTES = 2**24
_VALIDATION_FACES = 1000
_COSINE_SCALE, _COSINE_MARGIN = 16, 0.1


def _parts(frames: pd.DataFrame, most_validation: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    validation = frames[frames["part"] == "validation"]
    every = max(1, -(-len(validation) // most_validation))
    return frames[frames["part"] == "train"], validation.iloc[::every]


class GeneratorStage(Stage):
    """Stage 1: learn the regions that are drawn from each frame's ``landmarks``."""

    def __init__(self, trainer: Trainer, settings: PiapSettings, frames: pd.DataFrame, aus: list[int]) -> None:
        self.trainer, self.schedule, size = trainer, settings.schedules.generator, settings.maps.size
        map_bytes = 4 * len(aus) * size**2
        self.train, self.validation = _parts(frames, max(32, _VALIDATION_MAP_BYTES // map_bytes))
        self.frame_count = len(self.train)
        self.networks = self.product = trainer.place(Generator(settings.maps, len(aus)))
        self.optimisers = [trainer.optimiser(self.product.parameters(), self.schedule)]
        self._drawn = lru_cache(_CACHED_MAP_BYTES // map_bytes)(
            lambda label: draw_maps(frames.loc[label, "landmarks"], aus, trainer.size, size)
        )

    def _maps(self, frames: pd.DataFrame) -> Tensor:
        return self.trainer.tensor(np.stack([self._drawn(label) for label in frames.index]))

    def step(self, index: int) -> dict[str, Tensor]:
        frames = self.train.iloc[batch_rows(self.frame_count, self.schedule.batch_size, index, self.trainer.seed)]
        images, warps = self.trainer.augment(self.trainer.images(frames))
        maps = warp(self._maps(frames), warps)
        with self.trainer.autocast():
            loss = pixel_interest_loss(self.product(images), maps)
        descend(self.optimisers[0], loss)
        return {"loss": loss}

    def validate(self) -> dict[str, float]:
        logits = self.trainer.tensor(self.trainer.apply(self.product, self.validation))
        maps = self._maps(self.validation)
        learned, drawn = logits > 0, maps > 0.5
        overlap = (learned & drawn).sum() / (learned | drawn).sum().clamp(min=1)
        return {
            "validation_loss": float(pixel_interest_loss(logits, maps)),
            "validation_overlap": float(overlap),
        }


class IdentityStage(Stage):
    """Name the training people by cosine, with a margin (CosFace), so that cosine compares people."""

    def __init__(self, trainer: Trainer, settings: PiapSettings, frames: pd.DataFrame) -> None:
        self.trainer, self.schedule = trainer, settings.schedules.identity
        self.train, self.validation = _parts(frames, _VALIDATION_FACES)
        self.frame_count = len(self.train)
        self.classes, people = pd.factorize(self.train["person"], sort=True)
        self.encoder = trainer.place(Encoder(settings.encoder, trainer.size, len(people)))
        self.networks, self.product = self.encoder, self.encoder.backbone
        self.optimisers = [trainer.optimiser(self.encoder.parameters(), self.schedule)]

    def step(self, index: int) -> dict[str, Tensor]:
        rows = batch_rows(self.frame_count, self.schedule.batch_size, index, self.trainer.seed)
        images, _ = self.trainer.augment(self.trainer.images(self.train.iloc[rows]))
        with self.trainer.autocast():
            vectors = self.encoder(images).vector
        cosines = F.linear(F.normalize(vectors.float()), F.normalize(self.encoder.head.weight))
        people = torch.tensor(self.classes[rows], device=cosines.device)
        margins = _COSINE_MARGIN * F.one_hot(people, cosines.shape[1])
        loss = F.cross_entropy(_COSINE_SCALE * (cosines - margins), people)
        descend(self.optimisers[0], loss)
        return {"loss": loss}

    def validate(self) -> dict[str, float]:
        vectors = self.trainer.apply(lambda images: self.encoder(images).vector, self.validation)
        accuracy = verification_accuracy(vectors, self.validation["person"].to_numpy(), self.trainer.seed)
        return {} if accuracy is None else {"verification_accuracy": accuracy}
