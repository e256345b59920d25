"""The squares of a picture in which to look for faces."""

import math

import numpy as np

from au_pipeline.faces.region import Region

# The detector sees faces down to a twentieth of its view, so a smaller tile would only add faces under 30 px.
_SMALLEST_TILE = 600
_MOST_HALVINGS = 3
_TILE_STEP = 0.75


def whole_view(picture: np.ndarray, scale: float = 1) -> Region:
    """The square round the whole picture, enlarged by ``scale``."""
    height, width = picture.shape[:2]
    return Region((width - 1) / 2, (height - 1) / 2, scale * max(height, width))


def tiles(picture: np.ndarray) -> list[Region]:
    """Overlapping squares of a half, a quarter and an eighth of the longer side. A small picture has none."""
    height, width = picture.shape[:2]
    sides = [max(height, width) / 2**halvings for halvings in range(1, _MOST_HALVINGS + 1)]
    return [
        Region(x, y, side)
        for side in sides
        if side >= _SMALLEST_TILE
        for y in _centres(height, side)
        for x in _centres(width, side)
    ]


def _centres(length: int, side: float) -> list[float]:
    if length <= side:
        return [length / 2]
    return np.linspace(side / 2, length - side / 2, 1 + math.ceil((length - side) / (side * _TILE_STEP))).tolist()
