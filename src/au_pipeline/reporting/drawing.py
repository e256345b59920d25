"""One frame with its faces' boxes, pose and gaze, beside a panel with a bar for each score."""

import math
from typing import Any

import cv2
import numpy as np

from au_pipeline.inference.columns import BOX, LANDMARKS

Row = dict[str, Any]
Colour = tuple[int, int, int]

# Okabe and Ito's, which colour-blind readers tell apart.
_FACE_COLOURS = [(86, 180, 233), (230, 159, 0), (0, 190, 140), (240, 228, 66), (204, 121, 167), (213, 94, 0)]
_PANEL, _TROUGH, _DIM, _WHITE = (24, 28, 33), (52, 58, 66), (140, 148, 157), (255, 255, 255)
_LEAST_HEIGHT, _MOST_HEIGHT = 480, 1080
_LABEL_LINES, _BAR_LINES = 8.2, 4.6  # widths, in line heights
_FONT = cv2.FontFace("sans")


def shown_key(score: str) -> str:
    """Where a face's row says whether the bar is lit."""
    return f"shown:{score}"


class Canvas:
    """Draws frames of one shape, with bars for up to ``slots`` faces at a time."""

    def __init__(
        self, shape: tuple[int, ...], titles: dict[str, str], thresholds: dict[str, float], slots: int
    ) -> None:
        self.height = min(max(shape[0], _LEAST_HEIGHT), _MOST_HEIGHT) // 2 * 2  # H.264 needs even sides
        self._picture_width = max(1, round(shape[1] * self.height / shape[0]))
        self._scores, self._thresholds, self._slots = list(titles), thresholds, slots
        self._line = self.height / max(len(titles) + 3, 20)
        self.width = math.ceil((self._picture_width + self._line * (_LABEL_LINES + slots * _BAR_LINES)) / 2) * 2
        self._blank = np.full((self.height, self.width, 3), _PANEL, np.uint8)
        for place, title in enumerate(titles.values()):
            self._write(self._blank, title, (self._picture_width + self._line / 2, self._y(place)), _WHITE)

    def draw(self, picture: np.ndarray, caption: str, faces: list[Row]) -> np.ndarray:
        canvas, scale = self._blank.copy(), self.height / picture.shape[0]
        blend = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        shown = cv2.resize(picture, (self._picture_width, self.height), interpolation=blend)
        for face in faces:
            self._mark_face(shown, face, scale)
        canvas[:, : self._picture_width] = shown
        self._write(canvas, caption, (self._picture_width + self._line / 2, self._line), _DIM)
        for slot, face in enumerate(faces[: self._slots]):
            self._draw_bars(canvas, face, self._picture_width + self._line * (_LABEL_LINES + slot * _BAR_LINES))
        return canvas

    def _mark_face(self, picture: np.ndarray, face: Row, scale: float) -> None:
        colour, thickness = _colour(face), max(2, self.height // 360)
        corner, size = np.reshape([face[name] for name in BOX], (2, 2)) * scale
        cv2.rectangle(picture, _point(corner), _point(corner + size), colour, thickness)
        label = f"{face['face_id']:.0f}{' blink' * (face['blink'] == 1)}{' unreliable' * (face['reliable'] == 0)}"
        top = max(corner[1], self._line)
        _, _, length, _ = cv2.getTextSize((0, 0), label, (0, 0), _FONT, self._text_size)
        cv2.rectangle(
            picture, _point((corner[0], top - self._line * 0.9)), _point((corner[0] + length + 8, top)), colour, -1
        )
        self._write(picture, label, (corner[0] + 4, top - self._line / 4), _PANEL)
        if LANDMARKS[0] in face:
            for point in np.reshape([face[name] for name in LANDMARKS], (2, -1)).T * scale:
                cv2.circle(picture, _point(point), thickness // 2, _WHITE, -1, cv2.LINE_AA)
        arrows = [("", 0.6, colour), ("gaze_", 0.3, _WHITE)]  # from the nose, and from between the eyes
        for prefix, height, shade in arrows[: 1 if face["blink"] == 1 else 2]:
            pitch, yaw = np.radians([face[f"{prefix}pitch"], face[f"{prefix}yaw"]])
            start = corner + size * (0.5, height)
            end = start + size[0] * np.array([np.cos(pitch) * np.sin(yaw), -np.sin(pitch)])
            cv2.arrowedLine(picture, _point(start), _point(end), shade, thickness, cv2.LINE_AA, tipLength=0.2)

    def _draw_bars(self, canvas: np.ndarray, face: Row, left: float) -> None:
        self._write(canvas, f"face {face['face_id']:.0f}", (left, self._line), _colour(face))
        length = self._line * (_BAR_LINES - 0.5)
        for place, score in enumerate(self._scores):
            top, bottom = self._y(place) - self._line * 0.55, self._y(place)
            for share, shade in ((1, _TROUGH), (face[score], _colour(face) if face[shown_key(score)] else _DIM)):
                cv2.rectangle(canvas, _point((left, top)), _point((left + length * share, bottom)), shade, -1)
            if score in self._thresholds:
                x = left + length * self._thresholds[score]
                cv2.line(canvas, _point((x, top - 1)), _point((x, bottom + 1)), _WHITE)

    @property
    def _text_size(self) -> int:
        return round(self._line * 0.58)

    def _y(self, place: int) -> float:
        return self._line * (place + 2.4)

    def _write(self, picture: np.ndarray, text: str, place: tuple[float, float], colour: Colour) -> None:
        cv2.putText(picture, text, _point(place), colour, _FONT, self._text_size)


def _colour(face: Row) -> Colour:
    return _FACE_COLOURS[int(face["face_id"]) % len(_FACE_COLOURS)]


def _point(place: Any) -> tuple[int, int]:
    return round(place[0]), round(place[1])
