"""The nine patches, as windows of one crop."""

import numpy as np

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.methods.dpattnet.settings import DpattnetSettings

# Top-left corners on PAttNet's canvas of 512 px, where a patch is 125 px and the eyes are 98 px apart.
CANVAS_CORNERS = {
    "left brow": (131, 125),
    "right brow": (256, 125),
    "left eye": (131, 160),
    "nose": (193, 160),
    "right eye": (256, 160),
    "left mouth": (131, 250),
    "mouth": (193, 250),
    "right mouth": (256, 250),
    "chin": (193, 300),
}
_CANVAS_PATCH = 125
# The square of that canvas that our crops show: it puts their eyes where the canvas has its own.
_CROP_CORNER, _CROP_SIDE = (92, 124), 327


def crop_side(patch: int) -> int:
    """The crop in which a patch is ``patch`` pixels, so that cutting it resamples nothing."""
    return round(patch * _CROP_SIDE / _CANVAS_PATCH)


def crop_recipe(settings: DpattnetSettings) -> CropRecipe:
    return CropRecipe(crop_side(settings.sizes.patch), 0.0, settings.alignment)


def patch_windows(patch: int) -> list[tuple[slice, slice]]:
    """Each patch's rows and columns in its crop."""
    corners = np.rint((np.array(list(CANVAS_CORNERS.values())) - _CROP_CORNER) * patch / _CANVAS_PATCH).astype(int)
    return [(slice(y, y + patch), slice(x, x + patch)) for x, y in corners.tolist()]
