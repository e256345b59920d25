"""Runs of frames as tensors: augmented for training, or as they are for scoring."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from au_pipeline.bundle.history import Memory
from au_pipeline.methods.dpattnet.clips import NO_TARGET, Clips
from au_pipeline.methods.dpattnet.network import Chosen
from au_pipeline.training import team
from au_pipeline.training.augmentation import as_images, random_lights, random_warps, relight, warp
from au_pipeline.training.batches import Draw
from au_pipeline.training.feeding import feed
from au_pipeline.training.settings import Augmentation
from au_pipeline.training.trainer import Trainer

_SCORING_RUN = 36


def _as_sequences(crops: Tensor) -> Tensor:
    """From ``(B, frames, size, size, 3)`` bytes to ``(B, 3, frames, size, size)`` in [0, 1]."""
    return as_images(crops.flatten(0, 1)).unflatten(0, crops.shape[:2]).transpose(1, 2)


class Sequences(NamedTuple):
    """Stored crops, with a change for each sequence, as another in each frame would look like motion.

    The 2D branch sees the targets again. Each gets its own change, and is mirrored only if its sequence is.
    """

    crops: Tensor
    places: Tensor  # of the clips that are targets
    warps: Tensor
    lights: Tensor
    still_warps: Tensor
    still_lights: Tensor

    @classmethod
    def with_changes(cls, crops: Tensor, places: Tensor, draw: Draw, settings: Augmentation) -> "Sequences":
        targets = places.shape[1]
        warps, own = random_warps(draw, settings), random_warps(draw, replace(settings, mirror=False), targets)
        own[:, :, 0] *= warps[:, :, :2].det().sign().repeat_interleave(targets)[:, None]
        return cls(crops, places, warps, random_lights(draw, settings), own, random_lights(draw, settings, targets))

    def augmented(self, clip_frames: int) -> tuple[Tensor, Chosen]:
        count, frames = self.crops.shape[:2]
        own = torch.arange(count, device=self.crops.device)[:, None]
        stills = as_images(self.crops[own, self.places + clip_frames - 1].flatten(0, 1))
        stills = relight(warp(stills, self.still_warps), self.still_lights)
        sequences = _as_sequences(self.crops)
        if clip_frames > 1:
            warped = warp(sequences.flatten(1, 2), self.warps).reshape(count, 3, frames, -1)
            sequences = relight(warped, self.lights).view(sequences.shape)
        return sequences, Chosen(self.places, stills.unflatten(0, (count, -1)).transpose(1, 2))


class Reader:
    """A table's frames as sequences."""

    def __init__(self, trainer: Trainer, frames: pd.DataFrame, memory: Memory) -> None:
        self.trainer, self.clips, self._read = trainer, Clips(frames, memory), trainer.crops.reader(frames)

    def crops(self, rows: np.ndarray) -> Tensor:
        return torch.from_numpy(self._read(rows.ravel())).unflatten(0, rows.shape)

    @torch.no_grad()
    def score(self, networks: nn.ModuleList, wanted: np.ndarray, exact: bool) -> tuple[np.ndarray, np.ndarray]:
        """The logits and attention of the rows where ``wanted`` is true, in order; in float32 if ``exact``."""
        runs = self.clips.runs(wanted, _SCORING_RUN)
        firsts = np.argmax(runs.targets != NO_TARGET, axis=1)

        def results(sequences: Sequence[np.ndarray]) -> list[list[np.ndarray]]:
            found = []
            for sequence in map(_as_sequences, feed(self.crops, sequences, self.trainer.device)):
                outputs = zip(*(network(sequence) for network in networks), strict=True)
                found.append([torch.cat(output, dim=1).float().cpu().numpy() for output in outputs])
            return found

        with self.trainer.autocast(not exact):
            found = team.share_out(results, [runs.sequences[None, run, first:] for run, first in enumerate(firsts)])
        rows = np.concatenate([runs.targets[run, first:] for run, first in enumerate(firsts)])
        order = np.argsort(rows)[np.count_nonzero(rows == NO_TARGET) :]
        logits, attention = (np.concatenate(values)[order] for values in zip(*found, strict=True))
        return logits, attention
