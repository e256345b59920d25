"""Training on runs of neighbouring targets, and scoring by them."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from au_pipeline.bundle.history import Memory
from au_pipeline.facs import au_columns
from au_pipeline.methods.dpattnet.clips import NO_TARGET, Clips
from au_pipeline.methods.dpattnet.settings import DpattnetSettings
from au_pipeline.training.augmentation import random_warps, relight, warp
from au_pipeline.training.batches import batch_rows
from au_pipeline.training.loop import Stage
from au_pipeline.training.losses import au_loss
from au_pipeline.training.trainer import Trainer
from au_pipeline.training.validation import AVERAGE_PRECISION, validation_scores

_MOMENTUM = 0.9
_SHIFTS = 4  # ways of cutting the tracks into runs, so that a frame does not always meet the same neighbours
_LEAST_CODED_SHARE = 0.3  # of a run; with fewer labels, single clips cost less
_SCORING_RUN = 36


class Reader:
    """A table's frames as ``(B, 3, frames, size, size)`` sequences."""

    def __init__(self, trainer: Trainer, frames: pd.DataFrame, memory: Memory) -> None:
        self.trainer, self.clips, self._places = trainer, Clips(frames, memory), frames[["shard", "slot"]]

    def sequences(self, rows: np.ndarray) -> Tensor:
        return self.trainer.images(self._places.iloc[rows.ravel()]).unflatten(0, rows.shape).transpose(1, 2)

    def augmented(self, rows: np.ndarray, targets: int) -> tuple[Tensor, Tensor]:
        """The sequences, and their last frames again for the 2D branch.

        A sequence gets one change, as another in each frame would look like motion. Each still gets its own, which
        makes up for much of the likeness of neighbouring frames, and is mirrored only if its sequence is.
        """
        settings, sequences = self.trainer.settings.augmentation, self.sequences(rows)
        warps, stills = random_warps(len(rows), settings), sequences[:, :, -targets:].transpose(1, 2).flatten(0, 1)
        own = random_warps(len(stills), replace(settings, mirror=False))
        own[:, :, 0] *= warps[:, :, :2].det().sign().repeat_interleave(targets)[:, None]
        stills = relight(warp(stills, own), settings).unflatten(0, (len(rows), targets)).transpose(1, 2)
        if rows.shape[1] > targets:
            warped = warp(sequences.flatten(1, 2), warps).reshape(len(rows), 3, rows.shape[1], -1)
            sequences = relight(warped, settings).view(sequences.shape)
        return sequences, stills

    @torch.no_grad()
    def score(self, networks: nn.ModuleList, wanted: np.ndarray, exact: bool) -> tuple[np.ndarray, np.ndarray]:
        """The logits and attention of the rows where ``wanted`` is true, in order; in float32 if ``exact``."""
        runs, rows, results = self.clips.runs(wanted, _SCORING_RUN), [], []
        for sequence, targets in zip(runs.sequences, runs.targets, strict=True):
            first = int(np.argmax(targets != NO_TARGET))
            sequences, is_target = self.sequences(sequence[None, first:]), targets[first:] != NO_TARGET
            with self.trainer.autocast(not exact):
                outputs = zip(*(network(sequences) for network in networks), strict=True)
            results.append([torch.cat(output, dim=1).float().cpu().numpy()[is_target] for output in outputs])
            rows.append(targets[first:][is_target])
        order = np.argsort(np.concatenate(rows))
        logits, attention = (np.concatenate(values)[order] for values in zip(*results, strict=True))
        return logits, attention


class PatchStage(Stage):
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
            torch.optim.SGD(networks.parameters(), schedule.learning_rate, _MOMENTUM)
            if settings.optimiser == "sgd"
            else trainer.optimiser(_adam_groups(networks, schedule.learning_rate), schedule)
        ]
        labels = frames[au_columns(frames)].to_numpy(np.float32)
        self.labels = np.vstack([labels, np.full_like(labels[:1], np.nan)])  # the last row is NO_TARGET's
        is_coded = ~np.isnan(labels).all(axis=1)
        training, self.held_out = (is_coded & (frames["part"] == part).to_numpy() for part in ("train", "validation"))
        self.positive_weights = trainer.tensor(positive_weights(labels[training]))

        length = min(settings.run, schedule.batch_size) if memory.frames > 1 else 1
        if (self.reader.clips.runs(training, length).targets != NO_TARGET).mean() < _LEAST_CODED_SHARE:
            length = 1
        cuts = [
            self.reader.clips.runs(training, length, s) for s in sorted({n * length // _SHIFTS for n in range(_SHIFTS)})
        ]
        self.sequences = np.concatenate([runs.sequences for runs in cuts])
        self.targets = np.concatenate([runs.targets for runs in cuts])
        self.runs_a_batch, self.frame_count = schedule.batch_size // length, self.targets.size // len(cuts)

    def step(self, index: int) -> dict[str, Tensor]:
        runs = batch_rows(len(self.targets), self.runs_a_batch, index, self.trainer.seed)
        sequences, stills = self.reader.augmented(self.sequences[runs], self.targets.shape[1])
        labels, count = self.trainer.tensor(self.labels[self.targets[runs].ravel()]), len(self.networks)
        self.optimisers[0].zero_grad()
        losses = []
        for network, own, weights in zip(
            self.networks, labels.chunk(count, 1), self.positive_weights.chunk(count), strict=True
        ):
            with self.trainer.autocast():
                loss = au_loss(network(sequences, stills)[0], own, weights)
            loss.backward()  # now, so that only one network's activations are held
            losses.append(loss.detach())
        self.optimisers[0].step()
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
