"""Training parameters. Their values are in ``conf/``."""

import shlex
from dataclasses import dataclass
from typing import Literal

from au_pipeline.bounds import bounded


@dataclass(frozen=True)
class Schedule:
    """AdamW with a short warm-up and cosine decay. A small corpus is repeated to fill ``min_epoch_steps``."""

    epochs: int = bounded(ge=1)
    min_epoch_steps: int = bounded(ge=1)
    max_epoch_steps: int | None = bounded(ge=1)
    batch_size: int = bounded(ge=2)
    learning_rate: float = bounded(gt=0)

    def epoch_steps(self, frames: int) -> int:
        steps = max(self.min_epoch_steps, round(frames / self.batch_size))
        return min(steps, self.max_epoch_steps or steps)


@dataclass(frozen=True)
class Augmentation:
    """The largest random change of each kind. All but ``degrees`` and ``mirror`` are fractions."""

    mirror: bool
    degrees: float = bounded(ge=0, le=180)
    zoom: float = bounded(ge=0, lt=1)
    shift: float = bounded(ge=0, lt=1)
    light: float = bounded(ge=0, lt=1)
    colour: float = bounded(ge=0, lt=1)


@dataclass(frozen=True)
class TrainerSettings:
    """A batch is shared among the ``devices`` of each of the ``nodes``, which take theirs in ``accumulation`` parts."""

    device: Literal["auto", "cpu", "cuda", "mps"]
    precision: Literal["auto", "float32", "bfloat16"]
    compile: Literal["auto"] | bool
    augmentation: Augmentation
    launcher: str
    devices: int = bounded(ge=1, le=64)
    nodes: int = bounded(ge=1, le=1024)
    folds_at_once: int = bounded(ge=1, le=64)
    accumulation: int = bounded(ge=1)
    weight_decay: float = bounded(ge=0)
    checkpoint_seconds: float = bounded(ge=0)

    def __post_init__(self) -> None:
        if not shlex.split(self.launcher):
            raise ValueError("launcher must be a command")

    @property
    def processes(self) -> int:
        return self.devices * self.nodes

    @property
    def shares(self) -> int:
        return self.processes * self.accumulation


@dataclass(frozen=True)
class EncoderSettings:
    """A timm model's name, and whether it starts from its published weights."""

    name: str
    pretrained: bool
