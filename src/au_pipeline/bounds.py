"""Dataclass fields with limits. Pydantic enforces them when parameters are read, and is not needed here."""

from dataclasses import field
from typing import Any


def bounded(**limits: float) -> Any:
    """A required field. The limits are pydantic's: ``gt``, ``ge``, ``lt``, ``le``, ``min_length``."""
    return field(metadata=limits)
