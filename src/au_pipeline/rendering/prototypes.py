"""The seven expressions as sets of AUs, after the usual FACS prototypes."""

import numpy as np

from au_pipeline.rendering.timeline import AUS, COLUMN, Combination

# The AUs that an expression always has, and those that may be left out.
PROTOTYPES: dict[str, tuple[Combination, Combination]] = {
    "anger": ((4, 24), (5, 7, 17)),
    "disgust": ((9,), (4, 10, 17)),
    "fear": ((1, 4, 20), (2, 5, 25)),
    "happiness": ((12,), (6, 25)),
    "neutral": ((), ()),
    "sadness": ((1, 15), (4, 17)),
    "surprise": ((1, 2, 25, 26), (5,)),
}
_KEPT_SHARE = 0.7


def draw_expressions(rng: np.random.Generator, frames: int) -> tuple[list[str], np.ndarray]:
    """A class for each frame, and its ``(frames, AUS)`` levels. Each run of seven shows all, in a new order."""
    names = [name for _ in range(0, frames, len(PROTOTYPES)) for name in rng.permutation(list(PROTOTYPES)).tolist()]
    levels = np.zeros((frames, len(AUS)), np.float32)
    for row, name in zip(levels, names, strict=False):
        always, optional = PROTOTYPES[name]
        vigour = rng.uniform(2, 5)
        for au in [*always, *(au for au in optional if rng.random() < _KEPT_SHARE)]:
            row[COLUMN[au]] = min(vigour + rng.uniform(-0.7, 0.7), 5)
    return names[:frames], levels
