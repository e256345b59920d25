"""The columns that an example's labels and a network's outputs share."""

from dataclasses import dataclass

import numpy as np

from au_pipeline.bundle.classes import class_column
from au_pipeline.faces.region import Region
from au_pipeline.facs import au_column
from au_pipeline.rendering.prototypes import PROTOTYPES
from au_pipeline.rendering.timeline import AUS, COLUMN

SIDED_AUS = (2, 12, 14)
CLASSES = list(PROTOTYPES)

PRESENCE = [au_column(au) for au in AUS]
SIDES = [f"{au_column(au)}_{side}" for au in SIDED_AUS for side in ("left", "right")]  # the person's own
INTENSITY = [f"{name}_intensity" for name in PRESENCE]
EXPRESSIONS = [class_column(name) for name in CLASSES]
TARGETS = [*PRESENCE, *SIDES, *INTENSITY, *EXPRESSIONS]

BINARY = slice(0, len(PRESENCE) + len(SIDES))
GRADED = slice(BINARY.stop, BINARY.stop + len(INTENSITY))
CLASSED = slice(GRADED.stop, len(TARGETS))

_TWINS = dict(zip(SIDES[::2] + SIDES[1::2], SIDES[1::2] + SIDES[::2], strict=True))
MIRRORED = [TARGETS.index(_TWINS.get(name, name)) for name in TARGETS]

# A picture, the region of its face, and its targets.
Still = tuple[np.ndarray, Region, np.ndarray]


@dataclass(frozen=True)
class Action:
    """What a face does: each AU's level from 0 to 5, its share on the left and right, and any expression's name."""

    levels: np.ndarray
    sides: np.ndarray
    expression: str | None


def targets_of(action: Action, at_rest: np.ndarray) -> np.ndarray:
    """The labels of a face whose presence was ``at_rest`` before the action. NaN is unknown."""
    acted = action.levels > 0
    presence = np.where(acted, 1, at_rest)
    sides = np.where(acted[:, None], action.sides > 0.5, np.where(at_rest == 0, 0, np.nan)[:, None])
    classes = [name == action.expression if action.expression else np.nan for name in CLASSES]
    sided = [COLUMN[au] for au in SIDED_AUS]
    return np.concatenate([presence, sides[sided].ravel(), np.where(acted, action.levels, np.nan), classes])
