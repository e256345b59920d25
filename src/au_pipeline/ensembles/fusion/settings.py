"""Parameters."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FusionSettings:
    pass
