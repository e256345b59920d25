"""The one training loop: epochs, validation, and checkpoints."""

import math
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from torch import Tensor

from au_pipeline.errors import UserError
from au_pipeline.progress import track
from au_pipeline.training import checkpoints, team
from au_pipeline.training.stepping import Steps
from au_pipeline.training.trained import Curve


@dataclass
class Progress:
    """How far a training has come."""

    steps_done: int = 0
    epoch_sums: dict[str, float] = field(default_factory=dict)
    curve: Curve = field(default_factory=list)
    kept_epoch: int = 0
    best_score: float = -math.inf


class Loop:
    """Takes a stage's steps to their end, from ``checkpoint`` if that exists."""

    def __init__(self, title: str, steps: Steps, checkpoint: Path) -> None:
        self.title, self.steps, self.stage, self.checkpoint = title, steps, steps.stage, checkpoint
        self.progress = Progress()
        self.kept: dict[str, Tensor] = {}
        self._sums: dict[str, Tensor] = {}

    def run(self, checkpoint_seconds: float) -> None:
        team.follow_lead(self.stage.networks.state_dict().values())
        if self.checkpoint.exists():
            self._resume()
        elif self.stage.starts_trained:
            self._close_epoch(0)
        saved_at, start = time.monotonic(), self.progress.steps_done
        for done, logged in enumerate(track(self.steps.take(start), self.title, self.steps.count, start), start + 1):
            self._sums = {name: value + self._sums.get(name, 0) for name, value in logged.items()}
            epoch, steps_into_next = divmod(done, self.steps.in_epoch)
            if not steps_into_next:
                self._close_epoch(epoch)
            if team.is_lead() and time.monotonic() - saved_at >= checkpoint_seconds:
                self._save(done)
                saved_at = time.monotonic()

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
        means = {name: total / self.steps.in_epoch for name, total in self._finite_sums().items()}
        self._sums = {}
        self.stage.networks.eval()
        with torch.compiler.set_stance("force_eager"):  # its batches have other sizes
            scores = self.stage.validate()
        self.stage.networks.train()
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
