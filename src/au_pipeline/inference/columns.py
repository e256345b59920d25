"""The measurements of one face in one frame, as a row of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from au_pipeline.bundle.classes import EXPRESSION, class_columns
from au_pipeline.faces.eyes import eye_openness, gaze
from au_pipeline.faces.face import Face
from au_pipeline.faces.pose import head_rotation, pose_angles
from au_pipeline.media.video import Frame
from au_pipeline.shape.landmarks import landmarks_68

BOX = ["box_x", "box_y", "box_width", "box_height"]
LANDMARKS = [f"{axis}_{point}" for axis in "xy" for point in range(68)]
FRAME_SIZE = ["frame_height", "frame_width"]

_EYES = ["gaze_pitch", "gaze_yaw", "eye_openness_left", "eye_openness_right", "blink"]
_FIRST = [*FRAME_SIZE, "frame", "timestamp", "face_id", "success", "confidence", *BOX, "pitch", "yaw", "roll"]
_FIRST += [*_EYES, "reliable"]
FACE_ID, SUCCESS, BLINK = map(_FIRST.index, ["face_id", "success", "blink"])
OPENNESS = slice(BLINK - 2, BLINK)

_LEAST_RELIABLE_PIXELS = 48
_MOST_RELIABLE_PITCH = 30
_MOST_RELIABLE_YAW = 40


@dataclass(frozen=True)
class Scored:
    """One frame's rows: one for each face, or one with no face. Its picture is kept only on request."""

    index: int
    timestamp: float
    rows: np.ndarray
    picture: np.ndarray | None = None

    @property
    def faces(self) -> np.ndarray:
        return self.rows if self.rows[0, SUCCESS] else self.rows[:0]


class Columns:
    """A row is a float64 vector in the order of ``names``, with NaN for an empty cell.

    Outputs that have a threshold are AUs, and get a column for their presence.
    """

    def __init__(self, outputs: Sequence[str], thresholds: Mapping[str, float], landmarks: bool) -> None:
        self.aus = [name for name in outputs if name in thresholds]
        presence = [f"{au}_present" for au in self.aus]
        self.names = [*_FIRST, *outputs, *presence, *(LANDMARKS if landmarks else [])]
        self.outputs = slice(len(_FIRST), len(_FIRST) + len(outputs))
        self.au_places = np.array([self.names.index(au) for au in self.aus], int)
        self._classes = class_columns(outputs)
        self._presence = slice(self.outputs.stop, self.outputs.stop + len(presence))
        self._thresholds = np.array([thresholds[au] for au in self.aus])
        self._graded = [place for place, au in enumerate(self.aus) if f"{au}_intensity" in outputs]
        self._intensities = np.array([self.names.index(f"{self.aus[place]}_intensity") for place in self._graded], int)
        self._landmarks = landmarks

    def rows(self, frame: Frame, faces: list[Face]) -> np.ndarray:
        """A frame's rows, with the model's outputs, presence and blinks still empty."""
        rows = np.full((len(faces) or 1, len(self.names)), np.nan)
        rows[:, : SUCCESS + 1] = *frame.picture.shape[:2], frame.index, frame.timestamp, np.nan, 0
        for row, face in zip(rows, faces, strict=False):
            head = head_rotation(face.mesh)
            pitch, yaw, roll = pose_angles(head).tolist()
            faces_camera = abs(pitch) <= _MOST_RELIABLE_PITCH and abs(yaw) <= _MOST_RELIABLE_YAW
            row[FACE_ID : len(_FIRST)] = (
                *(face.track, 1, face.confidence, *face.box.tolist(), pitch, yaw, roll),
                *(*gaze(face.mesh, head), *eye_openness(face.mesh).tolist(), np.nan),
                faces_camera and face.size >= _LEAST_RELIABLE_PIXELS,
            )
            if self._landmarks:
                row[self._presence.stop :] = landmarks_68(face.mesh).T.ravel()
        return rows

    def mark_presence(self, rows: np.ndarray) -> None:
        """Intensity follows, even after smoothing or a baseline: 0 for an absent AU, and 1 to 5 for a present one."""
        rows[:, self._presence] = present = rows[:, self.au_places] >= self._thresholds
        rows[:, self._intensities] = present[:, self._graded] * rows[:, self._intensities].clip(1, 5)

    def by_name(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        """The columns and, before the classes' probabilities, the name of the likeliest."""
        cells = list(zip(self.names, rows.T, strict=True))
        if places := [self.names.index(column) for column in self._classes]:
            names = np.array(list(self._classes.values()), object)[rows[:, places].argmax(axis=1)]
            names[rows[:, SUCCESS] == 0] = None
            cells.insert(places[0], (EXPRESSION, names))
        return dict(cells)
