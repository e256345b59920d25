"""A stage's steps: the batch, the seed and the learning rate of each."""

import math
from collections.abc import Iterator

import numpy as np
import torch

from au_pipeline.errors import UserError
from au_pipeline.training import team
from au_pipeline.training.batches import Draw
from au_pipeline.training.feeding import feed
from au_pipeline.training.hardware import compiles
from au_pipeline.training.settings import Schedule, TrainerSettings
from au_pipeline.training.shares import Logged, Shares, own_slices
from au_pipeline.training.stage import Stage

_WARM_UP_SHARE = 0.05


def rate_factor(step: int, steps: int) -> float:
    """The share of the peak learning rate at a step: a linear rise, then cosine decay."""
    return min(1, (step + 1) / (_WARM_UP_SHARE * steps)) * (1 + math.cos(math.pi * step / steps)) / 2


class Steps:
    """Each depends only on its number and the weights, so a resumed run equals an unbroken one."""

    def __init__(
        self, stage: Stage, schedule: Schedule, settings: TrainerSettings, seed: int, device: torch.device
    ) -> None:
        self.stage, self.seed, self.device = stage, seed, device
        self.in_epoch = schedule.epoch_steps(stage.frame_count)
        self.count = schedule.epochs * self.in_epoch
        self._size = schedule.batch_size // stage.frames_a_sample
        if self._size < settings.shares:
            raise UserError(
                f"A batch has {self._size} samples, too few for the {settings.shares} shares that trainer.devices, "
                "nodes and accumulation ask for. Lower one of those, or raise the batch_size."
            )
        self._slices = own_slices(self._size, settings.accumulation)
        self._peak_rates = [group["lr"] for group in self._groups()]
        if compiles(settings, device, self.count):
            torch.compiler.reset()  # or earlier trainings use up the limit on compiled variants
            for network in stage.compilable:
                network.compile(dynamic=False)

    def take(self, first: int = 0) -> Iterator[Logged]:
        """Take the steps from ``first`` on, one for each item asked for. None waits for the device."""
        indexes, buffers = range(first, self.count), list(self.stage.networks.buffers())
        weights = [(own.stop - own.start) / self._size for own in self._slices]
        self.stage.networks.train()
        for index, batches in zip(indexes, feed(self._read, indexes, self.device), strict=True):
            # For dropout and noise, which each process draws for itself.
            torch.manual_seed(int(np.random.SeedSequence([self.seed, index, team.rank()]).generate_state(1)[0]))
            for group, peak in zip(self._groups(), self._peak_rates, strict=True):
                group["lr"] = peak * rate_factor(index, self.count)
            logged = self.stage.step(Shares(batches, weights), index)
            team.follow_lead(buffers)
            yield logged

    def _read(self, index: int) -> list:
        return [self.stage.read(Draw(self.seed, index, self._size, own)) for own in self._slices]

    def _groups(self) -> list[dict]:
        return [group for optimiser in self.stage.optimisers for group in optimiser.param_groups]
