"""The furrows that AUs press into the skin, placed a little differently on each person."""

import cv2
import numpy as np

from au_pipeline.rendering import atlas
from au_pipeline.rendering.timeline import AUS, COLUMN

# A furrow on the picture's right: its half width, then the knots of its curve.
Furrow = tuple[float, list[tuple[float, float]]]

_FURROWS: dict[int, list[Furrow]] = {
    4: [
        (0.009, [(0.045, 7.36), (0.05, 7.46), (0.075, 7.59)]),
        (0.005, [(0.11, 7.49), (0.13, 7.54), (0.17, 7.59)]),
    ],
    6: [
        (0.005, [(0.48, 7.30), (0.56, 7.315), (0.64, 7.36)]),
        (0.005, [(0.47, 7.27), (0.57, 7.26), (0.66, 7.25)]),
        (0.005, [(0.46, 7.23), (0.55, 7.20), (0.63, 7.14)]),
        (0.009, [(0.19, 7.18), (0.35, 7.11), (0.53, 7.15)]),
    ],
    7: [(0.006, [(0.19, 7.225), (0.32, 7.195), (0.46, 7.23)])],
    9: [
        (0.006, [(-0.08, 7.315), (0, 7.325), (0.08, 7.315)]),
        (0.006, [(0.02, 7.27), (0.08, 7.24), (0.14, 7.17)]),
        (0.006, [(0.02, 7.19), (0.08, 7.16), (0.14, 7.09)]),
        (0.008, [(0.09, 7.06), (0.18, 7.01), (0.24, 6.91)]),
    ],
    10: [(0.013, [(0.15, 6.99), (0.26, 6.88), (0.31, 6.70)])],
    12: [(0.012, [(0.19, 6.91), (0.31, 6.72), (0.34, 6.50)])],
    14: [
        (0.018, [(0.28, 6.69), (0.305, 6.61), (0.28, 6.53)]),
        (0.012, [(0.39, 6.68), (0.40, 6.62), (0.385, 6.55)]),
    ],
    15: [(0.011, [(0.25, 6.62), (0.305, 6.54), (0.325, 6.40)])],
    17: [(0.012, [(-0.04, 6.455), (0.09, 6.445), (0.21, 6.36)])],
    20: [(0.007, [(0.35, 6.72), (0.40, 6.58), (0.37, 6.41)])],
}
_DEEPEN_WITH_AGE = (1, 2, 4, 6, 10, 12)


def draw_wrinkles(rng: np.random.Generator, age: float) -> tuple[np.ndarray, np.ndarray]:
    """The change of brightness that each AU brings to the skin, and the part that age has made lasting."""
    furrows = _FURROWS | _forehead(rng)
    maps = np.zeros((len(AUS), atlas.SIDE, atlas.SIDE), np.float32)
    unevenness = 1 + 0.2 * atlas.noise(rng, 24, 24)
    depth = rng.uniform(0.32, 0.44) + 0.1 * age
    taper = np.sin(np.linspace(0.1, np.pi - 0.1, 12)) ** 0.7
    for au, lines in furrows.items():
        outlines = [
            atlas.stroke(atlas.curve((knots + rng.normal(0, 0.005, (3, 2))) * (side, 1), 12), width * taper)
            for width, knots in lines
            for side in (-1, 1)
        ]
        valleys = atlas.fill(outlines, softness=0.8 + 60 * lines[0][0])
        ridges = np.roll(cv2.blur(valleys, (7, 7)), 3, axis=0)  # the lower bank catches light from above
        maps[COLUMN[au]] = depth * unevenness * (0.45 * ridges - valleys)
    maps[COLUMN[17]] += 0.07 * atlas.spots(0, 6.31, 0.16, 0.09) * (atlas.noise(rng, 80, 80) - 0.6)
    lasting = sum(maps[COLUMN[au]] * age * rng.uniform(0.05, 0.3) for au in _DEEPEN_WITH_AGE)
    return maps, np.asarray(lasting)


def _forehead(rng: np.random.Generator) -> dict[int, list[Furrow]]:
    heights = rng.uniform(7.57, 7.61) + rng.uniform(0.06, 0.08) * np.arange(rng.integers(3, 5))
    return {
        1: [(0.005, [(-0.05, y), (0.11, y + 0.005), (0.27, y - 0.005)]) for y in heights],
        2: [(0.005, [(0.25, y), (0.42, y + 0.01), (0.58, y - 0.05)]) for y in heights],
    }
