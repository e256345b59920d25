"""Alignment and cropping. Training and prediction both cut their crops here."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import cv2
import numpy as np

from au_pipeline.bounds import bounded
from au_pipeline.shape.procrustes import fit_similarity

# Mesh points that expressions barely move, so that an AU does not shift or scale its own crop, and
# where they go in a crop of side 1. That leaves one inner-eye distance above the brows, and room for
# a dropped jaw.
ANCHORS = {
    33: (0.285, 0.335),  # eye corners, from image left to image right
    133: (0.415, 0.340),
    362: (0.585, 0.340),
    263: (0.715, 0.335),
    168: (0.500, 0.305),  # top of the nose
    2: (0.500, 0.580),  # base of the nose
    234: (0.150, 0.460),  # cheeks, by the ears
    454: (0.850, 0.460),
}
_POINTS, _PLACES = np.array(list(ANCHORS)), np.array([complex(*place) for place in ANCHORS.values()])
_FINEST_SAMPLING = 2


class Cut(NamedTuple):
    """A crop, and the 2x3 transform that takes picture pixels to its pixels."""

    crop: np.ndarray
    alignment: np.ndarray


@dataclass(frozen=True)
class CropRecipe:
    """A square RGB crop, ``size`` pixels a side, with ``margin`` times its side added all round.

    It is placed by a ``similarity`` fit of the mesh, by that fit after the head is turned ``frontal``, or upright
    round the ``detector_box``. ``faces.cutting`` cuts all three.
    """

    size: int = bounded(ge=32, le=1024)
    margin: float = bounded(ge=0, le=1)
    alignment: Literal["similarity", "frontal", "detector_box"] = "similarity"

    def align(self, mesh: np.ndarray) -> np.ndarray:
        """The 2x3 similarity that takes picture pixels to crop pixels, for a ``(478, 3)`` mesh."""
        targets = (_PLACES + self.margin * (1 + 1j)) / (1 + 2 * self.margin) * self.size - (0.5 + 0.5j)
        (turn,), (shift,) = fit_similarity(mesh[_POINTS, :2].astype(float).view(complex)[:, 0], targets)
        return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])

    def around(self, x: float, y: float, side: float) -> np.ndarray:
        """The alignment of an upright square about ``(x, y)``."""
        scale = self.size / (1 + 2 * self.margin) / side
        return np.column_stack([scale * np.eye(2), (self.size - 1) / 2 - scale * np.array([x, y])])

    def cut(self, picture: np.ndarray, alignment: np.ndarray) -> np.ndarray:
        """The ``(size, size, 3)`` crop of an RGB picture."""
        # Sample finely, then average: one bilinear step would alias a face much larger than its crop.
        factor = max(1, math.ceil(1 / math.hypot(alignment[0, 0], alignment[0, 1]) - 0.25))
        if factor > _FINEST_SAMPLING and min(picture.shape[:2]) > 1:
            return self.cut(*self._halved(picture, alignment))
        factor = min(factor, _FINEST_SAMPLING)
        fine = alignment * factor
        fine[:, 2] += (factor - 1) / 2
        crop = cv2.warpAffine(picture, fine, (self.size * factor,) * 2, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(crop, (self.size, self.size), interpolation=cv2.INTER_AREA)

    def _halved(self, picture: np.ndarray, alignment: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The part of the picture under the crop at half its size, with its alignment. Halving is very quick."""
        corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * (self.size + 2.0) - 1.5
        corners = from_crop(corners, alignment)
        pairs = np.array(picture.shape[1::-1]) // 2
        low = np.clip(corners.min(axis=0) // 2, 0, pairs - 1).astype(int)
        high = np.clip(corners.max(axis=0) // 2 + 1, low + 1, pairs).astype(int)
        part = picture[2 * low[1] : 2 * high[1], 2 * low[0] : 2 * high[0]]
        moved = np.column_stack([2 * alignment[:, :2], alignment @ (*(2 * low + 0.5), 1)])
        return cv2.resize(part, (high - low).tolist(), interpolation=cv2.INTER_AREA), moved


def to_crop(points: np.ndarray, alignment: np.ndarray) -> np.ndarray:
    """Move ``(..., n, 2)`` picture points into crop pixels, by ``(..., 2, 3)`` alignments."""
    return points @ alignment[..., :2].swapaxes(-1, -2) + alignment[..., None, :, 2]


def from_crop(points: np.ndarray, alignment: np.ndarray) -> np.ndarray:
    """The reverse of :func:`to_crop`."""
    inverses = [cv2.invertAffineTransform(one) for one in alignment.reshape(-1, 2, 3)]
    return to_crop(points, np.reshape(inverses, alignment.shape))
