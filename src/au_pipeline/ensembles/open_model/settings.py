"""The open model's parameters. Their values are in ``conf/``."""

from dataclasses import dataclass
from pathlib import Path

from au_pipeline.bounds import bounded
from au_pipeline.training.settings import EncoderSettings, Schedule


@dataclass(frozen=True)
class PhotographSettings:
    """``folder`` has a folder for each set that the two tables of labels name."""

    folder: Path
    training_labels: Path
    checking_labels: Path
    validation_share: float = bounded(gt=0, lt=1)
    london_test_share: float = bounded(gt=0, lt=1)


@dataclass(frozen=True)
class ExampleSettings:
    rendered_people: int = bounded(ge=1)
    stills_a_person: int = bounded(ge=1)
    copies_a_photograph: int = bounded(ge=0)
    actions_a_photograph: int = bounded(ge=1)


@dataclass(frozen=True)
class Mix:
    """The parts of a batch. A photograph that shows a rare AU is drawn ``rare_weight`` times as often as another."""

    photographs: float = bounded(ge=0)
    moved: float = bounded(ge=0)
    rendered: float = bounded(gt=0)
    rare_weight: float = bounded(gt=0)


@dataclass(frozen=True)
class PixelSettings:
    """The encoder is of timm's EfficientNet or MobileNet families. Its stem is stage 0."""

    encoder: EncoderSettings
    schedule: Schedule
    mix: Mix
    twin_weight: float = bounded(ge=0)
    frozen_stages: int = bounded(ge=0, le=5)
    last_stage: int = bounded(ge=1, le=7)


@dataclass(frozen=True)
class ShapeSettings:
    schedule: Schedule
    mix: Mix
    twin_weight: float = bounded(ge=0)
    width: int = bounded(ge=1)


@dataclass(frozen=True)
class DecisionSettings:
    shape_share: float = bounded(ge=0, le=1)
    sharpness: float = bounded(gt=0)
    neutral_alarms: float = bounded(gt=0, lt=1)
    rare_alarms: float = bounded(gt=0, lt=1)
    expression_alarms: float = bounded(gt=0, lt=1)
    hold: float = bounded(ge=0, lt=0.5)
    settling_seconds: float = bounded(ge=0)


@dataclass(frozen=True)
class Bar:
    """What an output must reach on the checking pictures to be in the default table."""

    auc: float = bounded(ge=0, le=1)
    positives: int = bounded(ge=1)
    recall: float = bounded(ge=0, le=1)
    mirror_move: float = bounded(gt=0)
    asymmetry_correlation: float = bounded(ge=-1, le=1)
    right_side: float = bounded(ge=0, le=1)


@dataclass(frozen=True)
class OpenModelSettings:
    photographs: PhotographSettings
    examples: ExampleSettings
    pixels: PixelSettings
    shape: ShapeSettings
    decisions: DecisionSettings
    bar: Bar
