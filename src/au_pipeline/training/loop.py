"""The one training loop. A stage supplies its step and its validation."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from au_pipeline.errors import UserError
from au_pipeline.progress import track
from au_pipeline.training import checkpoints
from au_pipeline.training.settings import Schedule
from au_pipeline.training.trained import Curve

_WARM_UP_SHARE = 0.05


class Stage(ABC):
    """One training. ``networks`` is all that changes, and ``product`` the part of it that is kept."""

    networks: nn.Module
    product: nn.Module
    optimisers: Sequence[Optimizer]
    frame_count: int
    # The validation score whose highest value picks the epoch. Without it, the last epoch is kept.
    selects_by: str | None = None
    # Whether the product begins as a trained model, whose scores open the curve as epoch 0.
    starts_trained = False

    @abstractmethod
    def step(self, index: int) -> dict[str, Tensor]:
        """Take one optimiser step, and return the values to log, with ``loss`` among them."""

    @abstractmethod
    def validate(self) -> dict[str, float]:
        """Scores on held-out people."""


@dataclass
class Progress:
    """How far a training has come."""

    steps_done: int = 0
    epoch_sums: dict[str, float] = field(default_factory=dict)
    curve: Curve = field(default_factory=list)
    kept_epoch: int = 0
    best_score: float = -math.inf


def descend(optimiser: Optimizer, loss: Tensor) -> None:
    """One step down the loss."""
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()


def rate_factor(step: int, steps: int) -> float:
    """The share of the peak learning rate at a step: a linear rise, then cosine decay."""
    return min(1, (step + 1) / (_WARM_UP_SHARE * steps)) * (1 + math.cos(math.pi * step / steps)) / 2


class Loop:
    """Runs a stage to its end, from ``checkpoint`` if that exists."""

    def __init__(self, title: str, stage: Stage, schedule: Schedule, checkpoint: Path) -> None:
        self.title, self.stage, self.checkpoint = title, stage, checkpoint
        self.epoch_steps = schedule.epoch_steps(stage.frame_count)
        self.steps = schedule.epochs * self.epoch_steps
        self.progress = Progress()
        self.kept: dict[str, Tensor] = {}
        self._sums: dict[str, Tensor] = {}
        self._peak_rates = [group["lr"] for group in self._groups()]

    def run(self, seed: int, checkpoint_seconds: float) -> None:
        if self.checkpoint.exists():
            self._resume()
        elif self.stage.starts_trained:
            self._close_epoch(0)
        saved_at, start = time.monotonic(), self.progress.steps_done
        for index in track(range(start, self.steps), self.title, self.steps, done=start):
            self._step(index, seed)
            epoch, steps_into_next = divmod(index + 1, self.epoch_steps)
            if not steps_into_next:
                self._close_epoch(epoch)
            if time.monotonic() - saved_at >= checkpoint_seconds:
                self._save(index + 1)
                saved_at = time.monotonic()

    def _groups(self) -> list[dict]:
        return [group for optimiser in self.stage.optimisers for group in optimiser.param_groups]

    def _step(self, index: int, seed: int) -> None:
        # Seeding each step leaves no random state to save, so a resumed run equals an unbroken one.
        torch.manual_seed(int(np.random.SeedSequence([seed, index]).generate_state(1)[0]))
        for group, peak in zip(self._groups(), self._peak_rates, strict=True):
            group["lr"] = peak * rate_factor(index, self.steps)
        self.stage.networks.train()
        for name, value in self.stage.step(index).items():
            self._sums[name] = value.detach() + self._sums.get(name, 0)

    def _finite_sums(self) -> dict[str, float]:
        """Every save and epoch passes here first. A step can ruin the weights while its own loss is still a number."""
        sums = {name: float(total) for name, total in self._sums.items()}
        weights = self.stage.networks.parameters()
        if math.isfinite(sums.get("loss", 0)) and all(values.isfinite().all() for values in weights):
            return sums
        saved = f"The last good checkpoint, of step {self.progress.steps_done:,}, is kept as {self.checkpoint}."
        raise UserError(
            f"{self.title}: the loss is no longer a number. Lower the stage's learning_rate. "
            + (saved if self.checkpoint.exists() else "No checkpoint had been saved yet.")
        )

    def _close_epoch(self, epoch: int) -> None:
        means = {name: total / self.epoch_steps for name, total in self._finite_sums().items()}
        self._sums = {}
        self.stage.networks.eval()
        scores = self.stage.validate()
        self.progress.curve.append({"epoch": epoch, **means, **scores})
        score = scores.get(self.stage.selects_by or "", -math.inf)
        if epoch and score >= self.progress.best_score:
            self.progress.best_score, self.progress.kept_epoch = score, epoch
            self.kept = {name: value.to("cpu", copy=True) for name, value in self.stage.product.state_dict().items()}

    def _save(self, steps_done: int) -> None:
        self.progress.steps_done, self.progress.epoch_sums = steps_done, self._finite_sums()
        tensors = checkpoints.training_state(self.stage.networks, self.stage.optimisers)
        tensors |= checkpoints.with_prefix("kept/", self.kept)
        checkpoints.save_tensors(self.checkpoint, tensors, asdict(self.progress))

    def _resume(self) -> None:
        tensors, facts = checkpoints.load_tensors(self.checkpoint)
        checkpoints.restore_training(self.stage.networks, self.stage.optimisers, tensors)
        self.progress, self.kept = Progress(**facts), checkpoints.under_prefix("kept/", tensors)
        self._sums = {name: torch.tensor(total) for name, total in self.progress.epoch_sums.items()}
