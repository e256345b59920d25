"""From AU levels to movements of the mesh, and back to the intensities that show."""

from functools import cache

import numpy as np

from au_pipeline.rendering.head import average_head, face_unit
from au_pipeline.rendering.timeline import AUS, COLUMN

# Each AU at level 5. Several face units are timid, and are taken beyond their full weight.
_FACE_UNITS = {
    1: {"browInnerUp": 1.9},
    2: {"browOuterUp": 1.5},
    4: {"browDown": 1.25},
    5: {"eyeWide": 1.4},
    6: {"cheekSquint": 1.0, "eyeSquint": 0.3},
    7: {"eyeSquint": 1.25},
    9: {"noseSneer": 1.6},
    10: {"mouthUpperUp": 1.3},
    12: {"mouthSmile": 1.0},
    14: {"mouthDimple": 1.3},
    15: {"mouthFrown": 1.25},
    17: {"mouthShrugLower": 1.2, "mouthShrugUpper": 0.5},
    20: {"mouthStretch": 1.4},
    24: {"mouthPress": 0.6, "mouthRollLower": 0.65, "mouthRollUpper": 0.45},
    25: {"mouthLowerDown": 0.9, "mouthUpperUp": 0.2, "jawOpen": 0.06},
    26: {"jawOpen": 0.6},
    43: {"eyeBlink": 1.0},
}
_WEIGHT_AT_LEVEL_1 = dict.fromkeys(AUS, 0.42) | {7: 0.5, 14: 0.5, 20: 0.5, 24: 0.55, 26: 0.35, 43: 0.6}

# The lip gaps at which AU25 reaches intensities 1 to 5. The first is two pixels in a picture of 224.
LIP_GAPS = (0.025, 0.05, 0.085, 0.13, 0.19)


@cache
def au_offsets() -> np.ndarray:
    """``(AUS, vertices, 3)``: how each AU moves the mesh at weight 1."""
    return np.stack([sum(face_unit(name) * by for name, by in _FACE_UNITS[au].items()) for au in AUS])


def express(rest: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights of :func:`au_offsets` for ``(frames, AUS)`` levels, and the intensities that show.

    Other AUs move the lips too, so AU25 is read from the gap that results on the ``rest`` mesh.
    """
    floor = np.array([_WEIGHT_AT_LEVEL_1[au] for au in AUS])
    weights = np.where(levels > 0, floor + (1 - floor) * (levels - 1) / 4, 0).astype(np.float32)
    weights[:, COLUMN[7]] *= 1 - 0.3 * weights[:, COLUMN[6]]  # the two would shut the eyes between them
    weights[:, COLUMN[43]] *= 1 - 0.2 * weights[:, COLUMN[6]]

    upper_lip, lower_lip = _lip_profiles()

    def gaps() -> np.ndarray:
        upper, lower = (rest[lip, 1] + weights @ au_offsets()[:, lip, 1] for lip in (upper_lip, lower_lip))
        return upper.min(1) - lower.max(1)

    parted = (levels[:, COLUMN[25]] > 0) | (levels[:, COLUMN[26]] > 0)
    parted |= (gaps() > LIP_GAPS[0]) & (levels[:, COLUMN[17]] == 0) & (levels[:, COLUMN[24]] == 0)
    # The lips close any slit too thin to judge, or open it until it is plain.
    least = np.interp(levels[:, COLUMN[25]], [1, 5], [1.3 * LIP_GAPS[0], 0.1])
    wanted = np.where(parted, np.maximum(gaps(), least), np.clip(gaps(), -0.06, -0.005))
    parting = au_offsets()[COLUMN[25], :, 1]
    for _ in range(3):  # which points of the lips are nearest changes as they move
        weights[:, COLUMN[25]] += (wanted - gaps()) / (parting[upper_lip].max() - parting[lower_lip].min())

    intensities = np.rint(levels).astype(np.int8)
    intensities[:, COLUMN[25]] = np.digitize(gaps(), LIP_GAPS)
    return weights, intensities


def lips_are_closed(vertices: np.ndarray) -> bool:
    """Whether the lips of a mesh meet, or all but meet, at the midline."""
    upper_lip, lower_lip = _lip_profiles()
    return bool(vertices[upper_lip, 1].min() - vertices[lower_lip, 1].max() < LIP_GAPS[0] / 2)


@cache
def _lip_profiles() -> tuple[np.ndarray, np.ndarray]:
    """The vertices on the midline of the upper lip and of the lower lip."""
    head = average_head()
    x, y, z = head.vertices.T
    midline = head.parts["skin"] & (np.abs(x) < 1e-3) & (np.abs(y - 6.6) < 0.06) & (z > 1.45)
    on_jaw = face_unit("jawOpen")[:, 1] < -0.1
    return np.flatnonzero(midline & ~on_jaw), np.flatnonzero(midline & on_jaw)
