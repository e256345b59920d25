"""How open the eyes are, and where they look."""

import math

import numpy as np

# The subject's left eye, which is on the image's right, then their right eye.
_OUTER_INNER_UPPER_LOWER = np.array([[263, 362, 386, 374], [33, 133, 159, 145]])
_IRISES = [473, 468]

# An eyeball, in eye widths: its radius, and its centre from the middle of the eye's corners along the head's
# axes. Radius and depth come from rendered heads. The height is the one at which the sitters of the London
# Set, who look into the lens, average no pitch.
_RADIUS = 0.42
_CENTRE = np.array([0.0, -0.08, 0.29])


def eye_openness(mesh: np.ndarray) -> np.ndarray:
    """Height over width of the subject's left and right eye: about 0.3 when open, and under 0.1 when shut."""
    points = mesh[_OUTER_INNER_UPPER_LOWER]
    widths, heights = np.linalg.norm(points[:, ::2] - points[:, 1::2], axis=2).T
    return heights / widths


def gaze(mesh: np.ndarray, head: np.ndarray) -> tuple[float, float]:
    """Pitch and yaw in degrees of the line from the eyeballs' centres through the irises.

    ``head`` is the head's rotation matrix. Both are 0 for a look into the lens; positive is up and towards
    image right.
    """
    outer, inner = mesh[_OUTER_INNER_UPPER_LOWER[:, 0]], mesh[_OUTER_INNER_UPPER_LOWER[:, 1]]
    width = np.linalg.norm(outer - inner, axis=1).sum()
    iris = (mesh[_IRISES] - (outer + inner) / 2).sum(axis=0) / width
    right, down, _ = ((iris - head @ _CENTRE) / _RADIUS).tolist()
    forward = math.sqrt(max(0, 1 - right**2 - down**2))
    return math.degrees(math.atan2(-down, math.hypot(right, forward))), math.degrees(math.atan2(right, forward))
