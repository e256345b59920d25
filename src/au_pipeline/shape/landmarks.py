"""The 68 landmarks of 300-W, counted from 0, and where they lie on the 478-point face mesh.

Coordinates are pixels, with the centre of the top-left pixel at (0, 0).
"""

import numpy as np

# fmt: off
MESH_TO_68 = np.array([
    127, 227, 177, 215, 172, 136, 149, 148, 152, 377, 378, 365, 397, 435, 401, 447, 356,  # jaw
    70, 63, 105, 66, 107, 336, 296, 334, 293, 300,                                        # brows
    168, 197, 195, 4, 75, 97, 2, 326, 305,                                                # nose
    33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380,                            # eyes
    61, 39, 37, 0, 267, 269, 291, 321, 314, 17, 84, 91,                                   # outer lips
    78, 82, 13, 312, 308, 317, 14, 87,                                                    # inner lips
])

# Each landmark's twin on the other side of the face.
MIRROR_68 = np.array([
    *range(16, -1, -1),
    *range(26, 16, -1),
    27, 28, 29, 30, 35, 34, 33, 32, 31,
    45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40,
    54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55,
    64, 63, 62, 61, 60, 67, 66, 65,
])
# fmt: on


def landmarks_68(mesh: np.ndarray) -> np.ndarray:
    """Pick ``(..., 68, 2)`` landmarks from ``(..., 478, 3)`` meshes."""
    return mesh[..., MESH_TO_68, :2]


def mirrored_68(landmarks: np.ndarray, side: int) -> np.ndarray:
    """Where ``(..., 68, 2)`` landmarks lie in the mirror image of a picture that is ``side`` pixels wide."""
    return landmarks[..., MIRROR_68, :] * (-1, 1) + (side - 1, 0)
