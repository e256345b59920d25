"""Laying shapes over each other by shift, rotation and scale."""

import numpy as np

_ROUNDS = 3


def fit_similarity(moving: np.ndarray, fixed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For ``(..., points)`` complex points, the ``turn`` and ``shift`` that bring ``turn * moving + shift`` nearest."""
    count = moving.shape[-1]
    centre = moving.sum(axis=-1, keepdims=True) / count
    offsets = moving - centre
    turn = (np.vecdot(offsets, fixed) / np.maximum(np.vecdot(offsets, offsets).real, 1e-12))[..., None]
    return turn, fixed.sum(axis=-1, keepdims=True) / count - turn * centre


def fit_onto(shapes: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Move each of the ``(..., points, 2)`` shapes onto its target, by the similarity of least squared error."""
    moving, fixed = (points @ (1, 1j) for points in (shapes, targets))
    turn, shift = fit_similarity(moving, fixed)
    moved = turn * moving + shift
    return np.stack([moved.real, moved.imag], axis=-1)


def mean_shape(shapes: np.ndarray) -> np.ndarray:
    """The mean of ``(faces, points, 2)`` shapes once their poses are taken out, laid over their plain mean."""
    plain = mean = shapes.mean(axis=0, dtype=float)
    for _ in range(_ROUNDS):
        mean = fit_onto(fit_onto(shapes, mean).mean(axis=0), plain)
    return mean
