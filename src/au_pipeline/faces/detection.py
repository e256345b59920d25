"""BlazeFace: where in a picture there may be faces."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from au_pipeline.faces.models import network
from au_pipeline.faces.region import Region

_SAME_FACE_OVERLAP = 0.3

# Each network's input size, and its grids of anchors as (cells a side, anchors a cell).
# Full range misses half of all tight crops, and short range misses people who stand back.
_DETECTORS = {"full_range": (192, ((48, 1),)), "short_range": (128, ((16, 2), (8, 6)))}


@dataclass(frozen=True)
class Detection:
    score: float
    region: Region


def detect(picture: np.ndarray, view: Region, names: Iterable[str] = tuple(_DETECTORS)) -> Iterator[Detection]:
    """Candidates in an upright view of the picture: the full-range network's, then the short-range one's."""
    for name in names:
        size, grids = _DETECTORS[name]
        pixels = view.sample(picture, size, cv2.BORDER_CONSTANT) * 2 - 1
        values, logits = network(name).run(None, {"pixels": pixels})
        likely = logits.ravel() >= 0
        if not likely.any():
            continue
        # A row holds the box's centre and size, then the eyes, nose, mouth and ears.
        centres, sizes, *eyes = values[0, likely].reshape(-1, 8, 2).swapaxes(0, 1)[:4]
        points = np.stack([centres - sizes / 2, centres + sizes / 2, *eyes], axis=1)
        points = view.to_picture(points + _anchors(grids)[likely, None] * size, size)
        scores = 1 / (1 + np.exp(-logits.ravel()[likely]))
        for score, merged in merge_overlapping(scores, points):
            yield Detection(score, Region.around_face(merged[:2], merged[2:]))


def merge_overlapping(scores: np.ndarray, points: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
    """Average each cluster of boxes by score, best first. ``points[:, :2]`` are the boxes' corners."""
    low, high = points[:, 0], points[:, 1]
    areas = (high - low).clip(0).prod(axis=1)
    remaining = areas > 0
    while remaining.any():
        best = np.argmax(scores * remaining)
        shared = (np.minimum(high, high[best]) - np.maximum(low, low[best])).clip(0).prod(axis=1)
        cluster = remaining & (shared > _SAME_FACE_OVERLAP * (areas + areas[best] - shared))
        yield float(scores[best]), np.average(points[cluster], axis=0, weights=scores[cluster])
        remaining &= ~cluster


@cache
def _anchors(grids: tuple[tuple[int, int], ...]) -> np.ndarray:
    """Cell centres as fractions of the input, row by row."""
    anchors = []
    for cells, repeats in grids:
        centres = (np.arange(cells) + 0.5) / cells
        anchors.append(np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2).repeat(repeats, axis=0))
    return np.concatenate(anchors)
