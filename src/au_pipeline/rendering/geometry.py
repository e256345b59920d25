"""Small pieces of geometry. x points to the picture's right, y up and z at the viewer."""

import cv2
import numpy as np
from numpy.typing import ArrayLike


def smoothstep(values: np.ndarray, start: float, end: float) -> np.ndarray:
    """Ease from 0 at ``start`` to 1 at ``end``, which may be the smaller of the two."""
    share = np.clip((values - float(start)) / float(end - start), 0, 1)
    return share * share * (3 - 2 * share)


def blend(under: ArrayLike, over: ArrayLike, cover: np.ndarray) -> np.ndarray:
    """Lay the colour ``over`` on ``under``, as far as ``cover`` (0 to 1, with no colour axis) says."""
    under, over = np.asarray(under, np.float32), np.asarray(over, np.float32)
    return under + (over - under) * cover[..., None].astype(np.float32)


def rotation(yaw: float, pitch: float, roll: float = 0.0) -> np.ndarray:
    """The matrix for degrees of yaw (to the right), pitch (up) and roll (top to the right)."""
    turns = np.radians([[0, 0, -roll], [0, yaw, 0], [-pitch, 0, 0]])
    about_z, about_y, about_x = (cv2.Rodrigues(turn)[0] for turn in turns)
    return (about_z @ about_y @ about_x).astype(np.float32)


def split_quads(quads: np.ndarray) -> np.ndarray:
    """Two triangles for each quad, wound the same way."""
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]).astype(np.int32)


def grid_triangles(rows: int, columns: int) -> np.ndarray:
    """The triangles of a grid that faces the viewer when its rows run down and its columns right."""
    ids = np.arange(rows * columns).reshape(rows, columns)
    return split_quads(np.stack([ids[:-1, :-1], ids[1:, :-1], ids[1:, 1:], ids[:-1, 1:]], -1).reshape(-1, 4))


def surface_weights(points: np.ndarray, vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """``(points, vertices)`` weights that give the frontmost point of the surface at each x and y."""
    corners = vertices[triangles]
    low, high = corners[..., :2].min(1) - 1e-5, corners[..., :2].max(1) + 1e-5
    weights = np.zeros((len(points), len(vertices)), np.float32)
    for row, (x, y) in zip(weights, points, strict=True):
        near = np.flatnonzero((low[:, 0] <= x) & (x <= high[:, 0]) & (low[:, 1] <= y) & (y <= high[:, 1]))
        spokes = corners[near, :, :2] - (x, y)
        second, third = spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]]
        areas = second[..., 0] * third[..., 1] - second[..., 1] * third[..., 0]
        shares = areas / np.maximum(areas.sum(1, keepdims=True), 1e-12)
        heights = np.where(shares.min(1) > -1e-4, (shares * corners[near, :, 2]).sum(1), -np.inf)
        row[triangles[near[heights.argmax()]]] = shares[heights.argmax()]
    return weights
