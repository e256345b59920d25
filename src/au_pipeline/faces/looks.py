"""How alike two faces look, by their colours at the same points of the mesh.

That tells neighbours in one scene apart for some seconds. It is no face recognition, and is never stored.
"""

import numpy as np

# fmt: off
_OUTLINE = np.array([
    10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
    152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
])
# fmt: on
_RINGS = np.array([1.15, 1.3, 1.45], np.float32)[:, None, None]  # hair, ears and neck
_SKIN = slice(0, 468, 2)
_TOLERANCE = 0.1  # of the mean level
_MOST_GAIN = 2


def look_at(picture: np.ndarray, mesh: np.ndarray) -> np.ndarray:
    """The ``(3, points)`` colours on and around a face."""
    outline = mesh[_OUTLINE, :2]
    centre = outline.sum(axis=0) / len(outline)
    points = np.concatenate([mesh[_SKIN, :2], (centre + (outline - centre) * _RINGS).reshape(-1, 2)])
    height, width = picture.shape[:2]
    places = np.ravel_multi_index((points + 0.5).astype(int).T[::-1], (height, width), mode="clip")
    return picture.reshape(-1, 3).take(places, axis=0).T.astype(np.float32, order="C") + 1


def likeness(one: np.ndarray, other: np.ndarray) -> float:
    """About the share of points whose colours agree, once a change of exposure is undone."""
    middle = one.shape[1] // 2
    gain = float(np.partition(one[1] / other[1], middle)[middle])  # a median, as part may be hidden
    gain = min(max(gain, 1 / _MOST_GAIN), _MOST_GAIN)
    spread = _TOLERANCE * float(one.sum()) / one.size
    return float(np.exp(np.square(one - other * gain).sum(axis=0) / (-6 * spread**2)).sum()) / one.shape[1]
