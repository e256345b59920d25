"""What a poor camera does to a picture. It comes before the mesh, so that the landmarks suffer as in use."""

import cv2
import numpy as np

_CHANCE = 0.3  # of each fault


def spoil(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    """The RGB picture, perhaps coarse, dark, grey or compressed."""
    is_coarse, is_dark, is_grey, is_compressed = rng.random(4) < _CHANCE
    size = picture.shape[1::-1]
    if is_coarse:
        scale = rng.uniform(0.33, 0.8)
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if is_dark:
        picture = cv2.convertScaleAbs(picture, alpha=rng.uniform(0.25, 0.9))
    if is_grey:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if is_compressed:
        _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))])
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return cv2.resize(picture, size)
