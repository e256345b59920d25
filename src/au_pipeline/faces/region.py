"""The turned square of a picture that a network looks at."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

FACE_TO_REGION = 1.5


@dataclass(frozen=True)
class Region:
    """A square about ``(x, y)``, turned clockwise by ``angle`` radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def around_face(cls, corners: np.ndarray, eyes: np.ndarray) -> "Region":
        """What the mesh networks expect, from a box's two corners and the image-left and image-right eye."""
        x, y = (corners[0] + corners[1]).tolist()
        across, down = (eyes[1] - eyes[0]).tolist()
        return cls(x / 2, y / 2, FACE_TO_REGION * max((corners[1] - corners[0]).tolist()), math.atan2(down, across))

    def sample(self, picture: np.ndarray, size: int, border: int) -> np.ndarray:
        """The region as ``(1, size, size, 3)`` floats from 0 to 1, continued by an OpenCV border mode."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        matrix = self._matrix(size, origin=0.5)  # the centre of the sample's first pixel
        pixels = cv2.warpAffine(picture, matrix, (size, size), flags=flags, borderMode=border)
        return pixels[None] * np.float32(1 / 255)

    def to_picture(self, points: np.ndarray, size: int) -> np.ndarray:
        """Move a network's ``(..., 2)`` points, which count from its sample's corner, to the picture."""
        matrix = self._matrix(size)
        return points @ matrix[:, :2].T + matrix[:, 2]

    def is_centred_on(self, other: "Region") -> bool:
        """Whether the other's centre is so near this one's that both show the same face."""
        return max(abs(self.x - other.x), abs(self.y - other.y)) < self.side / 4

    def distance_to(self, other: "Region") -> float:
        """How far apart the centres are, in sides of the larger region."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.side, other.side)

    def _matrix(self, size: int, origin: float = 0) -> np.ndarray:
        cos, sin = math.cos(self.angle) * self.side / size, math.sin(self.angle) * self.side / size
        x = self.x - (cos - sin) * size / 2 + (cos - sin) * origin
        y = self.y - (sin + cos) * size / 2 + (sin + cos) * origin
        return np.array([[cos, -sin, x], [sin, cos, y]])
