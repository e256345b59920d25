"""Fusion's parameters. Their values are in ``conf/``."""

import re
from dataclasses import dataclass

from au_pipeline.bounds import bounded
from au_pipeline.methods.cjcrf.settings import RbmSettings, check_points


@dataclass(frozen=True)
class FusionSettings:
    """``parts`` are ``NAME`` or ``RUN/NAME``; None takes every AU method that has finished."""

    points: list[int]
    rbm: RbmSettings
    parts: list[str] | None = bounded(min_length=1)
    shrinkages: list[float] = bounded(min_length=1)

    def __post_init__(self) -> None:
        check_points(self.points)
        if min(self.shrinkages) <= 0:
            raise ValueError("shrinkages must be above 0")
        for part in self.parts or []:
            if not re.fullmatch(r"(\w[\w.-]*/)?\w+", part):
                raise ValueError(f"a part is NAME or RUN/NAME, such as piap_df or default/piap_df, not {part!r}")
