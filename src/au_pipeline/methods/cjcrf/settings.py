"""Parameters."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CjcrfSettings:
    pass
