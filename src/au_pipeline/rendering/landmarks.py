"""Where the 68 landmarks of 300-W lie on the average head, seen from the front."""

from functools import cache

import numpy as np

from au_pipeline.rendering.geometry import surface_weights
from au_pipeline.rendering.head import average_head
from au_pipeline.shape.landmarks import MIRROR_68

BROW = slice(22, 27)  # on the picture's right, from the inner end
UPPER_LIDS = [37, 38, 43, 44]

# fmt: off
# The midline and the picture's right; the other side is their mirror image.
_HALF_FACE = {
    8: (0, 6.175), 9: (0.16, 6.205), 10: (0.305, 6.285), 11: (0.425, 6.40), 12: (0.52, 6.54),
    13: (0.60, 6.70), 14: (0.655, 6.87), 15: (0.68, 7.05), 16: (0.69, 7.24),
    22: (0.11, 7.435), 23: (0.22, 7.465), 24: (0.34, 7.485), 25: (0.46, 7.475), 26: (0.565, 7.42),
    27: (0, 7.29), 28: (0, 7.17), 29: (0, 7.05), 30: (0, 6.93),
    33: (0, 6.80), 34: (0.07, 6.81), 35: (0.135, 6.835),
    42: (0.18, 7.266), 43: (0.275, 7.324), 44: (0.365, 7.328),
    45: (0.442, 7.285), 46: (0.37, 7.243), 47: (0.28, 7.241),
    51: (0, 6.68), 52: (0.075, 6.692), 53: (0.17, 6.665), 54: (0.26, 6.61),
    55: (0.18, 6.55), 56: (0.09, 6.522), 57: (0, 6.515),
    62: (0, 6.611), 63: (0.085, 6.615), 64: (0.225, 6.616), 65: (0.085, 6.599), 66: (0, 6.597),
}
# fmt: on


def average_landmarks() -> np.ndarray:
    """The ``(68, 2)`` landmarks of the average head."""
    points = np.zeros((68, 2))
    for index, (x, y) in _HALF_FACE.items():
        points[MIRROR_68[index]], points[index] = (-x, y), (x, y)
    return points


@cache
def landmark_weights() -> np.ndarray:
    """``(68, vertices)`` weights that tie the landmarks to the skin."""
    head = average_head()
    return surface_weights(average_landmarks(), head.vertices, head.skin_triangles)


def landmarks_on(vertices: np.ndarray) -> np.ndarray:
    """The ``(68, 3)`` landmarks of a head that has the average head's brows."""
    # A matrix product of this size wakes BLAS's threads, which then spin on the other workers' cores.
    return np.einsum("lv,vk->lk", landmark_weights(), vertices)
