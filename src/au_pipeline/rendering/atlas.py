"""The layout of a person's one texture, and the brushes that paint it.

The skin's tile is the average face seen from the front, so features are placed in that head's x and y.
Below it lie small tiles for the eyeballs, the teeth and the hair.
"""

import cv2
import numpy as np
from numpy.typing import ArrayLike

SIDE = 288
TILE = 96
TEXELS_PER_UNIT = SIDE / 2
_LEFT, _TOP = -1.0, 8.0
_TILES = ("eye", "teeth", "hair")

SKIN_X = (_LEFT + (np.arange(SIDE, dtype=np.float32) + 0.5) / TEXELS_PER_UNIT)[None, :]
SKIN_Y = (_TOP - (np.arange(SIDE, dtype=np.float32) + 0.5) / TEXELS_PER_UNIT)[:, None]
TILE_X = np.linspace(-1, 1, TILE, dtype=np.float32)[None, :]
TILE_Y = -TILE_X.T


def assemble(skin: np.ndarray, **tiles: np.ndarray) -> np.ndarray:
    """The whole texture."""
    return np.vstack([skin, np.hstack([tiles[name] for name in _TILES])], dtype=np.float32)


def skin_texels(points: np.ndarray) -> np.ndarray:
    """Where ``(..., 2)`` points of the average face lie in the texture."""
    return np.clip((points - (_LEFT, _TOP)) * (1, -1) * TEXELS_PER_UNIT, 1, SIDE - 1)


def tile_texels(name: str, points: np.ndarray) -> np.ndarray:
    """Where points of a small tile, whose x and y run from -1 to 1, lie in the texture."""
    within = np.clip((points * (1, -1) + 1) * TILE / 2, 1, TILE - 1)
    return within + np.array([_TILES.index(name) * TILE, SIDE])


def noise(rng: np.random.Generator, rows: int, columns: int, side: int = SIDE) -> np.ndarray:
    """A smooth square field, of about unit spread, with so many independent values down and across."""
    coarse = rng.standard_normal((rows, columns), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def spots(x: float, y: float, width: float, height: float) -> np.ndarray:
    """A soft spot on each side of the face."""
    return np.exp(-(((np.abs(SKIN_X) - x) / width) ** 2)) * np.exp(-(((SKIN_Y - y) / height) ** 2))


def curve(knots: ArrayLike, count: int) -> np.ndarray:
    """``count`` evenly spread points of a smooth curve through a few ``(x, y)`` knots."""
    knots = np.asarray(knots)
    fit = np.linalg.solve(np.vander(np.linspace(0, 1, len(knots))), knots)
    return np.vander(np.linspace(0, 1, count), len(knots)) @ fit


def stroke(points: np.ndarray, half_widths: np.ndarray) -> np.ndarray:
    """The outline of a stroke along a curve, in the sixteenths of a texel that :func:`fill` takes."""
    across = np.gradient(points, axis=0)[:, ::-1] * (1, -1)
    across *= (half_widths / np.hypot(*across.T))[:, None]
    outline = np.concatenate([points + across, (points - across)[::-1]])
    return np.rint((skin_texels(outline) - 0.5) * 16).astype(np.int32)


def fill(outlines: list[np.ndarray], softness: float) -> np.ndarray:
    """How far strokes cover each texel of the skin, blurred by ``softness`` texels."""
    canvas = np.zeros((SIDE, SIDE), np.uint8)
    for outline in outlines:
        cv2.fillPoly(canvas, [outline], 255, cv2.LINE_8, 4)
    return cv2.GaussianBlur(canvas.astype(np.float32) / 255, (0, 0), softness)
