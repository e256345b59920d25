"""Random actions, and how they move the average head."""

from functools import cache

import numpy as np

from au_pipeline.ensembles.open_model.examples.targets import SIDED_AUS, Action
from au_pipeline.rendering.expression import au_offsets
from au_pipeline.rendering.geometry import smoothstep
from au_pipeline.rendering.head import average_head
from au_pipeline.rendering.prototypes import draw_expressions
from au_pipeline.rendering.timeline import AUS, COLUMN, draw_timeline

_PROTOTYPE_SHARE = 0.4
_ONE_SIDED_SHARE = 0.25
_TIMELINE_FRAMES = 24
_OPENING_FRAMES = 8
_CLOSED_FROM = 3.5


def draw_action(rng: np.random.Generator) -> Action:
    """One of the seven expressions, or a moment of the demo's mixed actions, in which some AUs are one-sided."""
    sides = np.ones((len(AUS), 2), np.float32)
    sides[np.arange(len(AUS)), rng.integers(2, size=len(AUS))] = rng.uniform(0.75, 1, len(AUS))
    if rng.random() < _PROTOTYPE_SHARE:
        (name,), (levels,) = draw_expressions(rng, 1)
        return Action(levels, sides, name)
    levels = draw_timeline(rng, _TIMELINE_FRAMES, 0)[rng.integers(_OPENING_FRAMES, _TIMELINE_FRAMES)]
    if levels[COLUMN[43]]:  # lids that are half down are not closed
        levels[COLUMN[43]] = max(levels[COLUMN[43]], _CLOSED_FROM)
    for au in SIDED_AUS:
        if rng.random() < _ONE_SIDED_SHARE:
            sides[COLUMN[au]] = rng.permutation([1, rng.uniform(0, 0.15)])
    return Action(levels, sides, None)


def side_shares(action: Action, x: np.ndarray) -> np.ndarray:
    """``(AUS, *x.shape)``: how much of each AU acts at places ``x`` of the head, whose left has positive x."""
    on_left = smoothstep(x, -0.12, 0.12).astype(np.float32)
    return np.tensordot(action.sides, np.stack([on_left, 1 - on_left]), 1)


def draw_offsets(rng: np.random.Generator) -> np.ndarray:
    """``(AUS, vertices, 3)`` movements of one person. The face units alone move everyone alike."""
    return au_offsets() + rng.uniform(0, 1, (len(AUS), 1, 1)).astype(np.float32) * habits()


@cache
def habits() -> np.ndarray:
    """What some people add to a face unit, shaped like :func:`au_offsets`."""
    x, y, z = average_head().vertices.T
    on_face = average_head().parts["skin"] & (z > 0.9)

    def pull(at: tuple[float, float], reach: tuple[float, float], outwards: float, up: float) -> np.ndarray:
        near = on_face * np.exp(-(((np.abs(x) - at[0]) / reach[0]) ** 2) - ((y - at[1]) / reach[1]) ** 2)
        return near[:, None] * np.column_stack([outwards * np.tanh(x / 0.07), np.full_like(x, up), 0 * x])

    extra = np.zeros_like(au_offsets())
    extra[COLUMN[1]] = pull((0.12, 7.48), (0.14, 0.11), -0.015, 0.025)
    extra[COLUMN[2]] = pull((0.38, 7.52), (0.2, 0.13), 0, 0.04)
    extra[COLUMN[4]] = pull((0.17, 7.46), (0.2, 0.11), -0.06, 0)  # knits the brows, which the face unit only lowers
    extra[COLUMN[15]] = pull((0.26, 6.6), (0.11, 0.11), 0, -0.03)
    extra[COLUMN[17]] = pull((0, 6.55), (0.17, 0.16), 0, 0.025)
    return extra
