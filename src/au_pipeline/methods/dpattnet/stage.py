"""Training on runs of neighbouring targets."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from au_pipeline.bundle.history import Memory
from au_pipeline.facs import au_columns
from au_pipeline.methods.dpattnet.clips import NO_TARGET
from au_pipeline.methods.dpattnet.sequences import Reader, Sequences
from au_pipeline.methods.dpattnet.settings import DpattnetSettings
from au_pipeline.training.batches import Draw
from au_pipeline.training.losses import au_loss, known_shares
from au_pipeline.training.shares import Logged, Shares
from au_pipeline.training.stage import Stage
from au_pipeline.training.trainer import Trainer
from au_pipeline.training.validation import AVERAGE_PRECISION, validation_scores

_MOMENTUM = 0.9
_SHIFTS = 4  # ways of cutting the tracks into runs, so that a frame does not always meet the same neighbours
_LEAST_CODED_SHARE = 0.3  # of a run; with fewer labels, single clips cost less


class Samples(NamedTuple):
    sequences: Sequences
    labels: Tensor
    known: Tensor


class PatchStage(Stage[Samples]):
    """``networks`` share out the AUs evenly and in order: one has all, or each has one."""

    selects_by = AVERAGE_PRECISION
    networks: nn.ModuleList

    def __init__(
        self,
        trainer: Trainer,
        settings: DpattnetSettings,
        frames: pd.DataFrame,
        memory: Memory,
        networks: nn.ModuleList,
    ) -> None:
        self.trainer, self.reader = trainer, Reader(trainer, frames, memory)
        self.networks = self.product = trainer.place(networks)
        schedule = settings.schedule
        self.optimisers = [
            torch.optim.SGD(networks.parameters(), schedule.learning_rate, _MOMENTUM, fused=True)
            if settings.optimiser == "sgd"
            else trainer.optimiser(_adam_groups(networks, schedule.learning_rate), schedule)
        ]
        labels = frames[au_columns(frames)].to_numpy(np.float32)
        self.labels = np.vstack([labels, np.full_like(labels[:1], np.nan)])  # the last row is NO_TARGET's
        is_coded = ~np.isnan(labels).all(axis=1)
        training, self.held_out = (is_coded & (frames["part"] == part).to_numpy() for part in ("train", "validation"))
        self.positive_weights = trainer.tensor(positive_weights(labels[training]))

        count = min(settings.run, schedule.batch_size) if memory.frames > 1 else 1
        self._cut(training, count, settings.spacing)
        if (self.targets != NO_TARGET).mean() < _LEAST_CODED_SHARE:
            self._cut(training, 1, 1)
        self.clip_frames = memory.frames
        self.frame_count = round(training.sum() / (self.targets != NO_TARGET).mean())

    def _cut(self, training: np.ndarray, count: int, spacing: int) -> None:
        """A sample is ``count`` targets, ``spacing`` frames apart, and the sequence that holds their clips."""
        shifts = sorted({number * count // _SHIFTS for number in range(_SHIFTS)})
        cuts = [self.reader.clips.runs(training, count, spacing, shift) for shift in shifts]
        self.sequences = np.concatenate([one.sequences for one in cuts])
        self.targets, self.places = np.concatenate([one.targets for one in cuts]), spacing * torch.arange(count)
        self.frames_a_sample = count

    def read(self, draw: Draw) -> Samples:
        batch = draw.batch_rows(len(self.targets))
        own, labels = batch[draw.own], torch.from_numpy(self.labels[self.targets[batch]])
        crops, places = self.reader.crops(self.sequences[own]), self.places.repeat(len(own), 1)
        sequences = Sequences.with_changes(crops, places, draw, self.trainer.settings.augmentation)
        return Samples(sequences, labels[draw.own].flatten(0, 1), known_shares(labels.flatten(0, 1)))

    def step(self, shares: Shares[Samples], index: int) -> Logged:
        logged = shares.accumulate(self.optimisers, self._backward)
        self.optimisers[0].step()
        return logged

    def _backward(self, samples: Samples, weight: float) -> Logged:
        seen, losses = samples.sequences.augmented(self.clip_frames), []
        by_au = (samples.labels, self.positive_weights, samples.known)
        for network, *own in zip(self.networks, *(one.chunk(len(self.networks), -1) for one in by_au), strict=True):
            with self.trainer.autocast():
                losses.append(au_loss(network(*seen)[0], *own))
            (weight * losses[-1]).backward()  # now, so that only one network's activations are held
        return {"loss": torch.stack(losses).mean()}

    def validate(self) -> dict[str, float]:
        logits, _ = self.reader.score(self.networks, self.held_out, exact=False)
        return validation_scores(logits, self.labels[:-1][self.held_out])


def _adam_groups(networks: nn.ModuleList, rate: float) -> list[dict]:
    """Adam moves all weights about as far, and neighbouring frames are alike, so a kernel's frames share one rate."""
    by_frames = defaultdict(list)
    for weights in networks.parameters():
        by_frames[weights.shape[2] if weights.ndim == 5 else 1].append(weights)
    return [{"params": group, "lr": rate / frames} for frames, group in by_frames.items()]


def positive_weights(labels: np.ndarray) -> np.ndarray:
    """Each AU's negatives over its positives. Unknown labels are neither."""
    return (labels == 0).sum(axis=0).clip(1) / (labels == 1).sum(axis=0).clip(1)
