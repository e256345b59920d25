"""D-PAttNet's parameters. Their values are in ``conf/``."""

from dataclasses import dataclass
from typing import Literal

from au_pipeline.bounds import bounded
from au_pipeline.training.settings import Schedule


@dataclass(frozen=True)
class Sizes:
    """A patch's encoders: an unpadded convolution and a 2x2 pool for each width, then ``code`` values."""

    widths_2d: list[int]
    widths_3d: list[int]
    patch: int = bounded(ge=13, le=390)
    kernel: int = bounded(ge=1)
    time_kernel: int = bounded(ge=2)
    frames: int = bounded(ge=1)
    code: int = bounded(ge=1)

    def __post_init__(self) -> None:
        if len(self.widths_2d) != len(self.widths_3d) or min(self.widths_2d + self.widths_3d, default=0) < 1:
            raise ValueError("give widths_2d and widths_3d the same number of widths, each 1 or more")
        if self.last_frames < 1:
            least = self.frames - self.last_frames + 1
            raise ValueError(f"clips of {self.frames} frames are too short: the 3D convolutions need at least {least}")
        if self.last_side < 1:
            raise ValueError(
                f"patches of {self.patch} px are too small for {len(self.widths_3d)} layers of this kernel"
            )

    @property
    def last_frames(self) -> int:
        return self.frames - len(self.widths_3d) * (self.time_kernel - 1)

    @property
    def last_side(self) -> int:
        side = self.patch
        for _ in self.widths_3d:
            side = (side - self.kernel + 1) // 2
        return side


@dataclass(frozen=True)
class DpattnetSettings:
    """In training, ``run`` targets, ``spacing`` frames apart, share their convolutions. 1 is clip by clip."""

    branches: Literal["both", "2d", "3d"]
    attention: Literal["sigmoid", "softmax"]
    network_per_au: bool
    alignment: Literal["frontal", "similarity"]
    optimiser: Literal["sgd", "adamw"]
    sizes: Sizes
    schedule: Schedule
    frame_rate: float | None = bounded(gt=0, le=1000)
    run: int = bounded(ge=1)
    spacing: int = bounded(ge=1, le=100)

    @property
    def clip_frames(self) -> int:
        return 1 if self.branches == "2d" else self.sizes.frames
