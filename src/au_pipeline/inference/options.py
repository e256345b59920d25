"""What a user may set about how faces are chosen and scored."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from au_pipeline.errors import UserError
from au_pipeline.faces.face import Face
from au_pipeline.inference.baseline import Baseline
from au_pipeline.media.selection import Selection


@dataclass(frozen=True)
class Options:
    """Times are seconds from a video's first frame, and places are pixels of the frame as displayed.

    Attributes:
        start, end, fps: Which frames of a video to use. They keep their numbers and times.
        face: Keep only the face with this ``face_id``.
        region: ``(x, y, width, height)``. Keep only the face in it that is nearest to its centre.
        small_faces: Search large frames in tiles even when they show a large face.
        smooth: Average each face's scores over a centred window of this many seconds.
        baseline: The person at rest: a baseline, its file, a clip, or ``(start, end)`` of each input.
        landmarks: Add the 68 landmarks.
    """

    start: float = 0.0
    end: float | None = None
    fps: float | None = None
    face: int | None = None
    region: tuple[float, float, float, float] | None = None
    small_faces: bool = False
    smooth: float = 0.0
    baseline: Baseline | str | Path | tuple[float, float] | None = None
    landmarks: bool = False

    def __post_init__(self) -> None:
        Selection(self.start, self.end, self.fps)
        if isinstance(self.baseline, tuple):
            Selection(*self.baseline)
        if self.face is not None and self.face < 0:
            raise UserError(f"There is no face {self.face}. Give a face_id, from 0 up.")
        if self.region is not None and not (
            len(self.region) == 4 and np.isfinite(self.region).all() and min(self.region[2:]) > 0
        ):
            raise UserError(f"The region {self.region} is no rectangle. Give x, y, width and height in pixels.")
        if not 0 <= self.smooth < math.inf:
            raise UserError(f"Cannot smooth over {self.smooth:g} seconds. Give a number from 0 up.")

    @property
    def selection(self) -> Selection:
        return Selection(self.start, self.end, self.fps)

    def pick(self, faces: list[Face]) -> list[Face]:
        """Those of a frame's faces that ``face`` and ``region`` leave."""
        if self.face is not None:
            faces = [face for face in faces if face.track == self.face]
        if self.region is None:
            return faces
        half = np.divide(self.region[2:], 2)
        centre = self.region[:2] + half
        inside = [face for face in faces if (np.abs(face.centre - centre) <= half).all()]
        return sorted(inside, key=lambda face: math.dist(face.centre, centre))[:1]
