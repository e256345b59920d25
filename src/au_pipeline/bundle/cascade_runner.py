"""Parts that are a CJCRF cascade."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from au_pipeline.bundle.manifest import MANIFEST, Input, Part
from au_pipeline.crops.recipe import CropRecipe, from_crop
from au_pipeline.shape.arrays import read_npz
from au_pipeline.shape.cascade import Cascade

_INPUTS = ("crop", "alignment")


def landmark_columns(points: Sequence[int]) -> tuple[str, ...]:
    """The fitted landmarks' columns, which keep their numbers among the 68."""
    return tuple(f"cascade_{axis}_{point}" for axis in "xy" for point in points)


def cascade_part(recipe: CropRecipe, aus: Sequence[str], points: Sequence[int]) -> Part:
    inputs = [Input(kind, kind, recipe) for kind in _INPUTS]
    return Part("cascade", "cascade", "cascade.npz", inputs, [*aus, *landmark_columns(points)])


class CascadeRunner:
    """Gives the AUs' probabilities, then every x and every y in the picture's pixels."""

    def __init__(self, part: Part, file: Path) -> None:
        self._cascade = read_npz(Cascade, file)
        outputs = self._cascade.au_regressors.shape[-1] + self._cascade.start.size
        if outputs != len(part.outputs) or tuple(entry.name for entry in part.inputs) != _INPUTS:
            raise ValueError(f"{part.file} does not have the inputs and outputs that {MANIFEST} names")

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        *_, (shapes, probabilities) = self._cascade.run(inputs["crop"])
        points = from_crop(shapes, inputs["alignment"])
        return np.hstack([probabilities, points[..., 0], points[..., 1]])
