"""The record of a finished training. It needs no torch, so that reports and tracking can read it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from au_pipeline.progress import console

Curve = list[dict[str, float]]


@dataclass(frozen=True)
class Trained:
    """``key`` is a fingerprint of all that went into the weights, and names their file.

    ``people_seen`` includes those seen by any network that this one came from or learned from.
    ``outputs`` are the AUs of its head, in order.
    """

    key: str
    outputs: list[str]
    people_seen: list[str]
    curve: Curve
    kept_epoch: int


def train_once(title: str, result: Path, train: Callable[[], None]) -> None:
    """Call ``train`` to write ``result``, unless it is there or another run is about to finish it."""
    result.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(result.with_name(f".{result.stem}.lock")):
        if result.exists():
            console.print(f"  {title}: already trained")
        else:
            train()
