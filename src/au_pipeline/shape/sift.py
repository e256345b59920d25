"""Upright SIFT descriptors of one size, at any points of a crop.

OpenCV bins every pixel under every point anew. Here a crop's gradients are binned and pooled once, as in dense SIFT,
and a descriptor is then 16 look-ups, which all landmarks, starts and stages share.
"""

import cv2
import numpy as np

_CELLS, _DIRECTIONS = 4, 8
LENGTH = _CELLS * _CELLS * _DIRECTIONS

_SMOOTHING = 0.8
_LARGEST_SHARE = 0.2
_STEPS = np.arange(_CELLS) - (_CELLS - 1) / 2
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
_WINDOW = np.exp(-(_GRID**2).sum(axis=1) / (_CELLS**2 / 2)).repeat(_DIRECTIONS).astype(np.float32)


class DenseSift:
    """The descriptors of a batch of RGB crops. Each covers a square that reaches ``radius`` pixels from its point."""

    def __init__(self, crops: np.ndarray, radius: float) -> None:
        self._cell = 2 * radius / _CELLS
        # A pixel's vote falls off linearly to the next cell's centre. Cells are pooled at half the crop's size.
        reach = self._cell / 2
        tent = 1 - np.abs(np.arange(-int(reach), int(reach) + 1, dtype=np.float32)) / reach
        self._maps = [
            cv2.sepFilter2D(_direction_maps(crop), -1, tent, tent, borderType=cv2.BORDER_CONSTANT) for crop in crops
        ]

    def at(self, shapes: np.ndarray) -> np.ndarray:
        """``(shapes, points * 128)`` bytes, for ``(shapes, points, 2)`` pixels: as many for each crop, crop by crop."""
        centres = (shapes[:, :, None] + _GRID * self._cell - 0.5) / 2
        by_crop = centres.astype(np.float32).reshape(len(self._maps), -1, len(_GRID), 2)
        cells = [
            cv2.remap(maps, places, None, cv2.INTER_LINEAR) for maps, places in zip(self._maps, by_crop, strict=True)
        ]
        values = np.reshape(cells, (-1, LENGTH))
        values *= _WINDOW
        np.minimum(values, _LARGEST_SHARE * _norms(values), out=values)
        values *= 512 / _norms(values)
        return cv2.convertScaleAbs(values).reshape(len(shapes), -1)


def _norms(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-6)[:, None]


def _direction_maps(crop: np.ndarray) -> np.ndarray:
    """Gradient strength in eight directions, anticlockwise from the right, at half the crop's size."""
    side = len(crop) // 2 * 2
    grey = cv2.cvtColor(crop[:side, :side], cv2.COLOR_RGB2GRAY)
    grey = cv2.GaussianBlur(grey.astype(np.float32), (5, 5), _SMOOTHING)
    right, up = cv2.Sobel(grey, -1, 1, 0, ksize=1), cv2.Sobel(grey, -1, 0, 1, ksize=1, scale=-1)
    left, down = -right, -up
    # A gradient is the sum of a part along the nearest axis and a part along the nearest diagonal: no arctangent.
    maps = np.empty((_DIRECTIONS, side, side), np.float32)
    across = np.abs(up), np.abs(right)
    for quarter, (axis, next_axis) in enumerate([(right, up), (up, left), (left, down), (down, right)]):
        np.subtract(axis, across[quarter % 2], out=maps[2 * quarter])
        np.minimum(axis, next_axis, out=maps[2 * quarter + 1])
    stacked = maps.reshape(-1, side)
    cv2.threshold(stacked, 0, 0, cv2.THRESH_TOZERO, dst=stacked)
    halved = cv2.resize(stacked, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).reshape(_DIRECTIONS, side // 2, -1)
    np.multiply(halved[1::2], 2**0.5, out=halved[1::2])
    return cv2.merge(list(halved))
