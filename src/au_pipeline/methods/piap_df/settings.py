"""PIAP-DF's parameters. Their values are in ``conf/``."""

from dataclasses import dataclass
from typing import Literal

from au_pipeline.bounds import bounded
from au_pipeline.training.settings import EncoderSettings, Schedule


@dataclass(frozen=True)
class MapSettings:
    """The PI maps' side in pixels, and the widths of the U-Net's levels and the decoder's blocks."""

    size: int = bounded(ge=8)
    generator_widths: list[int] = bounded(min_length=1)
    decoder_widths: list[int] = bounded(min_length=1)

    def __post_init__(self) -> None:
        if min(self.generator_widths + self.decoder_widths) < 1:
            raise ValueError("widths must be at least 1")
        if self.size < 2 ** len(self.generator_widths):
            raise ValueError(f"{len(self.generator_widths)} generator levels need larger maps than {self.size}")


@dataclass(frozen=True)
class LossWeights:
    """The paper's alpha, beta and gamma. They are scaled to sum to 1."""

    au: float = bounded(gt=0)
    pi: float = bounded(ge=0)
    ap: float = bounded(ge=0)


@dataclass(frozen=True)
class FeedbackSettings:
    """How the student's progress on labelled frames weighs the teacher's loss on unlabelled ones."""

    estimate: Literal["loss_difference", "gradient"]
    scales: Literal["all", "au"]
    reward: float
    penalty: float
    drop_rate: float = bounded(ge=0, le=1)
    hidden_share: float = bounded(ge=0, lt=1)
    hidden_share_without_uncoded: float = bounded(gt=0, lt=1)


@dataclass(frozen=True)
class Schedules:
    generator: Schedule
    joint: Schedule
    identity: Schedule
    encoder: Schedule
    feedback: Schedule


@dataclass(frozen=True)
class PiapSettings:
    encoder: EncoderSettings
    maps: MapSettings
    loss_weights: LossWeights
    feedback: FeedbackSettings
    schedules: Schedules
    use_feedback: bool
    start_before_feedback: bool
    joint_generator_rate: float = bounded(gt=0)
