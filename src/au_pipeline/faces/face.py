"""One face in one frame."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Face:
    """Coordinates are pixels of the picture as displayed, with the centre of its top-left one at (0, 0).

    ``track`` numbers the people of a file from 0. ``confidence`` is the mesh network's belief that this is a face.
    ``box`` is the ``(x, y, width, height)`` of the upright rectangle around ``mesh``, which is ``(478, 3)``
    with depth growing away from the camera. Both may reach outside the picture.
    """

    track: int
    confidence: float
    box: np.ndarray
    mesh: np.ndarray

    @property
    def centre(self) -> np.ndarray:
        return self.box[:2] + self.box[2:] / 2

    @property
    def size(self) -> float:
        """The side of a square with the box's area."""
        return float(np.sqrt(self.box[2] * self.box[3]))
