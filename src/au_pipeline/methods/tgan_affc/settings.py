"""TGAN-AFFC's parameters. Their values are in ``conf/``."""

from dataclasses import dataclass
from typing import Literal

from au_pipeline.bounds import bounded
from au_pipeline.training.settings import Schedule

HeadKind = Literal["plain", "ffc", "affc"]


@dataclass(frozen=True)
class NetworkSettings:
    """The networks see the middle ``view`` of the crop's side, in grey, at ``size`` pixels.

    Each of the encoder's widths halves the picture's side, and each of the decoder's doubles it.
    """

    size: int = bounded(ge=24)
    view: float = bounded(gt=0, le=1)
    kernel: Literal[3, 5, 7] = bounded()
    encoder_widths: list[int] = bounded(min_length=2)
    inception_blocks: int = bounded(ge=0)
    noise_width: int = bounded(ge=0)
    embedding_blocks: int = bounded(ge=0)
    decoder_widths: list[int] = bounded(min_length=2)
    head_width: int = bounded(ge=1)
    dropout: float = bounded(ge=0, lt=1)

    def __post_init__(self) -> None:
        if min(self.encoder_widths + self.decoder_widths) < 4:
            raise ValueError("widths must be at least 4")
        if len(self.encoder_widths) != len(self.decoder_widths):
            raise ValueError("the encoder and the decoder need equally many widths")
        if self.size % self.stride:
            raise ValueError(f"with {len(self.encoder_widths)} widths, size must be a multiple of {self.stride}")

    @property
    def stride(self) -> int:
        return 2 ** len(self.encoder_widths)

    @property
    def code_length(self) -> int:
        return self.encoder_widths[-1] * (self.size // self.stride) ** 2


@dataclass(frozen=True)
class HeadSettings:
    """The classifier on the expression code. A plain one has no filtering stages."""

    kind: HeadKind
    trains_encoder: bool
    stages: int = bounded(ge=0)
    key_width: int = bounded(ge=1)


@dataclass(frozen=True)
class LossWeights:
    """``identity`` and ``expression`` make up the paper's classification loss. It has no ``same_person``."""

    identity: float = bounded(ge=0)
    expression: float = bounded(ge=0)
    perceptual: float = bounded(ge=0)
    consistency: float = bounded(ge=0)
    same_person: float = bounded(ge=0)
    head: float = bounded(gt=0)


@dataclass(frozen=True)
class Window:
    """The consistency loss's windows, in pixels, and the power of each one's mean error."""

    side: int = bounded(ge=1)
    stride: int = bounded(ge=1)
    power: float = bounded(ge=1, le=4)


PLAIN_L1 = Window(side=1, stride=1, power=1)


@dataclass(frozen=True)
class DiscriminatorSteps:
    """Each discriminator steps once in so many batches."""

    face: int = bounded(ge=1)
    expression: int = bounded(ge=1)


@dataclass(frozen=True)
class TganSettings:
    networks: NetworkSettings
    head: HeadSettings
    loss_weights: LossWeights
    window: Window
    discriminator_steps: DiscriminatorSteps
    schedule: Schedule
    folds_by_picture: bool
    discriminator_noise: float = bounded(ge=0)
    identity_people: int = bounded(ge=1)
    ablation_folds: int | None = bounded(ge=1)

    def __post_init__(self) -> None:
        if not self.window.stride <= self.window.side <= self.networks.size:
            raise ValueError("window.side must lie between window.stride and networks.size")
