"""The part of the face that each AU moves, drawn from 68 landmarks.

The paper's figure of its regions is not at hand, so these follow the muscles of FACS. A point
``(n, out, down)`` is landmark n moved away from the midline and down, in inner-eye distances. Shapes are
given for the image-left side and mirrored.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage import draw

from au_pipeline.shape.landmarks import MIRROR_68

Point = tuple[int, float, float]

_LEAST_CANVAS = 96  # smaller maps are drawn finer and averaged, or the lips' gap would fall between pixels


@dataclass(frozen=True)
class Hull:
    """A convex hull on each side or, if ``spans``, one over both."""

    points: list[Point]
    spans: bool = False


@dataclass(frozen=True)
class Ellipse:
    """An ellipse on each side, with radii along and across the eye line."""

    centre: Point
    along: float
    across: float


# fmt: off
REGIONS: dict[int, list[Hull | Ellipse]] = {
    1: [Hull([(20, 0, .1), (21, -.3, .1), (21, -.3, -1), (20, 0, -1)])],
    2: [Hull([(17, .1, .1), (19, 0, .1), (19, 0, -.9), (17, .1, -.9)])],
    4: [Hull([(19, 0, -.2), (19, 0, .25), (21, 0, -.5), (27, 0, .2)], spans=True)],
    5: [Hull([(36, .1, 0), (37, 0, -.35), (38, 0, -.35), (39, -.1, 0)])],
    6: [Ellipse((36, .3, .1), .25, .45), Hull([(36, .2, .3), (40, 0, .3), (31, .35, -.2), (41, .3, 1.2)])],
    7: [Hull([(36, .15, 0), (37, 0, -.15), (38, 0, -.15), (39, -.1, 0), (40, 0, .35), (41, 0, .35)])],
    9: [Hull([(21, 0, 0), (39, -.1, .1), (31, .3, -.3), (31, .2, 0)], spans=True)],
    10: [Hull([(31, .25, -.3), (48, .15, -.1), (62, 0, 0)], spans=True)],
    12: [Hull([(48, -.15, .2), (48, .35, .2), (41, .5, .9), (31, .2, 0)])],
    14: [Ellipse((48, .2, 0), .45, .4)],
    15: [Hull([(48, -.15, -.15), (48, .35, -.1), (5, 0, 0), (6, 0, 0), (59, 0, 0)])],
    17: [Hull([(58, 0, 0), (59, 0, .2), (7, 0, 0), (8, 0, 0)], spans=True)],
    20: [Hull([(48, -.2, -.25), (48, .7, -.2), (48, .55, .4), (58, 0, .15)])],
    23: [Hull([(48, .1, 0), (50, 0, -.1), (58, 0, .1), (57, 0, .1)], spans=True)],
    24: [Hull([(48, .1, 0), (50, 0, -.3), (58, 0, .35), (57, 0, .35)], spans=True)],
    25: [Hull([(60, 0, 0), (61, 0, -.15), (67, 0, .15), (66, 0, .15)], spans=True)],
    26: [Hull([(48, .1, 0), (50, 0, 0), (5, 0, 0), (6, 0, 0), (7, 0, 0), (8, 0, 0)], spans=True)],
    43: [Ellipse((36, -.4, 0), .6, .35)],
}
# fmt: on

# Rarer AUs take the region of one that moves the same skin. Any other AU gets the whole face.
REGIONS |= {au: REGIONS[like] for au, like in {11: 10, 13: 12, 16: 17, 27: 26}.items()}
REGIONS |= dict.fromkeys([8, 18, 22, 28], REGIONS[24]) | dict.fromkeys([41, 42, 44, 45, 46], REGIONS[43])
WHOLE_FACE = Hull([*((n, 0, 0) for n in range(9)), (17, 0.1, -0.9), (21, 0, -1)], spans=True)


def draw_masks(landmarks: np.ndarray, aus: list[int], size: int) -> np.ndarray:
    """``(AUs, size, size)`` booleans, from ``(68, 2)`` landmarks in the masks' own pixels."""
    landmarks = landmarks.astype(float)
    inward = landmarks[42] - landmarks[39]
    down = np.array([-inward[1], inward[0]])
    if down @ (landmarks[8] - landmarks[27]) < 0:  # mirrored landmarks
        down = -down
    masks = np.zeros((len(aus), size, size), bool)
    for mask, au in zip(masks, aus, strict=True):
        for shape in REGIONS.get(au, [WHOLE_FACE]):
            points = np.array(shape.points if isinstance(shape, Hull) else [shape.centre])
            anchors, outward, downward = (
                points[:, 0].astype(int),
                points[:, 1:2] * -inward,
                points[:, 2:] * down,
            )
            sides = [
                landmarks[anchors] + outward + downward,
                landmarks[MIRROR_68[anchors]] - outward + downward,
            ]
            if isinstance(shape, Ellipse):
                across, along = np.hypot(*inward) * np.array([shape.across, shape.along])
                for ((x, y),) in sides:
                    mask[draw.ellipse(y, x, across, along, mask.shape, -np.arctan2(inward[1], inward[0]))] = True
            else:
                for side in [np.concatenate(sides)] if shape.spans else sides:
                    hull = side[cv2.convexHull(side.astype(np.float32), returnPoints=False).ravel().astype(int)]
                    mask[draw.polygon(hull[:, 1], hull[:, 0], mask.shape)] = True
    return masks


def draw_maps(landmarks: np.ndarray, aus: list[int], crop_size: int, map_size: int) -> np.ndarray:
    """``(AUs, map_size, map_size)`` bytes, in 255ths of each pixel that the region covers, from crop landmarks."""
    factor = -(-_LEAST_CANVAS // map_size)
    canvas = factor * map_size
    masks = draw_masks((landmarks.reshape(68, 2) + 0.5) * canvas / crop_size - 0.5, aus, canvas)
    return np.stack([cv2.resize(mask, (map_size,) * 2, interpolation=cv2.INTER_AREA) for mask in masks * np.uint8(255)])
