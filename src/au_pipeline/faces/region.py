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
        x, y = corners.mean(axis=0).tolist()
        across, down = eyes[1] - eyes[0]
        return cls(x, y, FACE_TO_REGION * float((corners[1] - corners[0]).max()), math.atan2(down, across))

    def sample(self, picture: np.ndarray, size: int, border: int) -> np.ndarray:
        """The region as ``(1, size, size, 3)`` floats from 0 to 1, continued by an OpenCV border mode."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        matrix = self._matrix(size)
        matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2  # to the centres of the sample's pixels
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

    def _matrix(self, size: int) -> np.ndarray:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        linear = np.array([[cos, -sin], [sin, cos]]) * self.side / size
        return np.column_stack([linear, (self.x, self.y) - linear.sum(axis=1) * size / 2])
