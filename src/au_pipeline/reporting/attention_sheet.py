"""Each AU's attention on the patches, over a drawing of the mean face."""

from dataclasses import dataclass

import cv2
import numpy as np

from au_pipeline.reporting.outline import CLOSED_LINES, OPEN_LINES

_SIDE = 320
_TINT, _PAPER, _LINE, _INK = np.array([255, 90, 30]), 245, (150, 150, 150), (30, 30, 30)
_RADIUS = 21


@dataclass(frozen=True)
class FaceLayout:
    """68 landmarks, and each patch's centre by its name, in a square of side 1."""

    landmarks: np.ndarray
    centres: dict[str, tuple[float, float]]


def attention_sheet(layout: FaceLayout, kinds: list[dict[str, dict[str, float]]]) -> dict[str, list[bytes]]:
    """For each AU, a JPEG of each kind's attention by AU and patch. All share one scale, from 0 to 1."""
    return {au: [_tile(layout, kind[au]) for kind in kinds] for au in kinds[0]}


def _tile(layout: FaceLayout, attention: dict[str, float]) -> bytes:
    tile = np.full((_SIDE, _SIDE, 3), _PAPER, np.uint8)
    points = np.rint(layout.landmarks * _SIDE).astype(np.int32)
    for curves, is_closed in [(OPEN_LINES, False), (CLOSED_LINES, True)]:
        cv2.polylines(tile, [points[curve] for curve in curves], is_closed, _LINE, 2, cv2.LINE_AA)
    for patch, weight in attention.items():
        x, y = (round(value * _SIDE) for value in layout.centres[patch])
        cv2.circle(tile, (x, y), _RADIUS, (255 + (_TINT - 255) * weight).tolist(), cv2.FILLED, cv2.LINE_AA)
        cv2.circle(tile, (x, y), _RADIUS, _LINE, 1, cv2.LINE_AA)
        text = f"{weight:.2f}"
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.55, 1)
        cv2.putText(tile, text, (x - width // 2, y + height // 3), cv2.FONT_HERSHEY_SIMPLEX, 0.55, _INK, 1, cv2.LINE_AA)
    return cv2.imencode(".jpg", tile[..., ::-1])[1].tobytes()
