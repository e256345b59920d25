"""The record of a finished training. It needs no torch, so that reports and tracking can read it."""

from dataclasses import dataclass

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
