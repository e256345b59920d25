"""Which way a head is turned."""

import math

import numpy as np

# The mean mesh of 72 neutral, frontal faces of the Face Research Lab London Set (DeBruine and Jones, 2017,
# CC BY 4.0), made symmetric, at points that expressions barely move. It is tipped down by 4 degrees, as
# those sitters hold their chins that much higher than people in other collections. The unit is the distance
# between the outer eye corners; x runs to image right, y down, and z away from the camera.
_MIDLINE = {
    10: (0.0, -0.608, -0.181),  # forehead
    168: (0.0, -0.053, -0.220),  # nose, from top to base
    197: (0.0, 0.110, -0.321),
    4: (0.0, 0.365, -0.465),
    2: (0.0, 0.504, -0.264),
}
_PAIRS = {  # image-left and image-right point: the place of the right one
    (33, 263): (0.499, -0.011, 0.030),  # eye corners
    (133, 362): (0.188, 0.011, -0.030),
    (67, 297): (0.395, -0.571, -0.088),  # outline, from forehead to ear
    (54, 284): (0.675, -0.405, 0.188),
    (127, 356): (0.788, 0.031, 0.603),
    (93, 323): (0.764, 0.363, 0.663),
}
REFERENCE_FACE = (
    _MIDLINE
    | {left: (-x, y, z) for (left, _), (x, y, z) in _PAIRS.items()}
    | {right: place for (_, right), place in _PAIRS.items()}
)
_POINTS = np.array(list(REFERENCE_FACE))
_CENTRED = np.array(list(REFERENCE_FACE.values())) - np.mean(list(REFERENCE_FACE.values()), axis=0)


def head_rotation(mesh: np.ndarray) -> np.ndarray:
    """The matrix that turns the reference face into a ``(478, 3)`` mesh."""
    left, _, right = np.linalg.svd(mesh[_POINTS].T @ _CENTRED)  # Kabsch's best rotation
    left[:, 2] *= np.linalg.det(left @ right)
    return left @ right


def head_pose(mesh: np.ndarray) -> np.ndarray:
    """Pitch, yaw and roll in degrees, relative to the line of sight, from a ``(478, 3)`` mesh.

    Positive is up, towards image right, and top of the head towards image right. The turns apply in that
    order about the picture's axes, so turning the picture changes only the roll.
    """
    return pose_angles(head_rotation(mesh))


def pose_angles(turn: np.ndarray) -> np.ndarray:
    """The angles of :func:`head_pose`, from the matrix of :func:`head_rotation`."""
    pitch = math.atan2(-turn[2, 1], turn[2, 2])
    yaw = math.atan2(turn[2, 0], math.hypot(turn[0, 0], turn[1, 0]))
    return np.degrees([pitch, yaw, math.atan2(turn[1, 0], turn[0, 0])])
