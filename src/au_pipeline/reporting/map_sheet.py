"""Maps over faces, as small pictures."""

from dataclasses import dataclass

import cv2
import numpy as np

_SIDE = 160
_TINT = np.array([255, 70, 20])
_BLANK = np.full((_SIDE, _SIDE, 3), 225, np.uint8)


@dataclass(frozen=True)
class MapExamples:
    """``(examples, size, size, 3)`` faces and, by name, their ``(examples, AUs, side, side)`` maps.

    The first examples belong to ``aus``, one each.
    """

    aus: list[str]
    faces: np.ndarray
    maps: dict[str, np.ndarray]


def _tinted(picture: np.ndarray, strength: np.ndarray) -> bytes:
    share = 0.7 * cv2.resize(strength, (_SIDE, _SIDE))[..., None]
    mixed = cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC) * (1 - share) + _TINT * share
    return cv2.imencode(".jpg", mixed.astype(np.uint8)[..., ::-1])[1].tobytes()


def maps_over_faces(examples: MapExamples) -> dict[str, list[bytes]]:
    """For each AU, a JPEG of each kind of map over a face that shows the AU."""
    return {
        au: [_tinted(examples.faces[i], maps[i, i]) for maps in examples.maps.values()]
        for i, au in enumerate(examples.aus)
    }


def maps_without_faces(examples: MapExamples) -> dict[str, list[bytes]]:
    """The same sheet with no face. Maps are averaged, since one face's map can trace its features."""
    return {
        au: [_tinted(_BLANK, maps[:, i].mean(axis=0)) for maps in examples.maps.values()]
        for i, au in enumerate(examples.aus)
    }
