"""Laying shapes over each other by shift, rotation and scale."""

import numpy as np

_ROUNDS = 3


def fit_onto(shapes: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Move each of the ``(..., points, 2)`` shapes onto its target, by the similarity of least squared error."""
    moving, fixed = (points[..., 0] + 1j * points[..., 1] for points in (shapes, targets))
    moving, centre = moving - moving.mean(axis=-1, keepdims=True), fixed.mean(axis=-1, keepdims=True)
    # As complex numbers, rotating and scaling is one multiplication.
    spread = (np.abs(moving) ** 2).sum(axis=-1, keepdims=True)
    moved = moving * (moving.conj() * (fixed - centre)).sum(axis=-1, keepdims=True) / spread.clip(1e-12) + centre
    return np.stack([moved.real, moved.imag], axis=-1)


def mean_shape(shapes: np.ndarray) -> np.ndarray:
    """The mean of ``(faces, points, 2)`` shapes once their poses are taken out, laid over their plain mean."""
    plain = mean = shapes.mean(axis=0, dtype=float)
    for _ in range(_ROUNDS):
        mean = fit_onto(fit_onto(shapes, mean).mean(axis=0), plain)
    return mean
