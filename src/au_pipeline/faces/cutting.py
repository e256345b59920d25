"""A found face's crop, by any recipe."""

import numpy as np

from au_pipeline.crops.recipe import CropRecipe, Cut
from au_pipeline.faces.detector_box import detector_box
from au_pipeline.faces.frontal import cut_frontal


def cut_face(recipe: CropRecipe, picture: np.ndarray, mesh: np.ndarray) -> Cut:
    """A frontal crop is no affine map of the picture, so its alignment is the similarity's."""
    if recipe.alignment == "detector_box":
        box = detector_box(picture, mesh)
        alignment = recipe.around(box.x, box.y, box.side)
    else:
        alignment = recipe.align(mesh)
    is_frontal = recipe.alignment == "frontal"
    return Cut(cut_frontal(recipe, picture, mesh) if is_frontal else recipe.cut(picture, alignment), alignment)
