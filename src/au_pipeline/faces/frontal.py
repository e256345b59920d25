"""A face as it would look with the reference face's pose. Its own shape and expression stay."""

from dataclasses import replace

import cv2
import numpy as np

from au_pipeline.crops.recipe import CropRecipe, from_crop, to_crop
from au_pipeline.faces.pose import head_rotation

_GRID = 32  # depths a side; between them the surface is flat
_DEPTH_BLUR = 0.02  # of the face's square
_ROOM = 0.25  # a turned face reaches outside its own crop


def cut_frontal(recipe: CropRecipe, picture: np.ndarray, mesh: np.ndarray) -> np.ndarray:
    """Lay the crop's pixels on the frontal mesh, turn them back, and take the colours that they land on."""
    face_side = recipe.size / (1 + 2 * recipe.margin)
    roomy = replace(recipe, size=recipe.size + round(2 * _ROOM * face_side), margin=recipe.margin + _ROOM)
    alignment = roomy.align(mesh)
    grid = to_crop(_surface(recipe, mesh)[..., :2], alignment).astype(np.float32)
    # The grid has a cell to spare on each side, as enlarging repeats its edge.
    cell = -(-recipe.size // _GRID)
    places = cv2.resize(grid, None, fx=cell, fy=cell)[cell : cell + recipe.size, cell : cell + recipe.size]
    source = roomy.cut(picture, alignment)
    return cv2.remap(source, places[..., 0], places[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _surface(recipe: CropRecipe, mesh: np.ndarray) -> np.ndarray:
    """Where a grid over the frontal crop lies in the picture, with its depth."""
    turn = head_rotation(mesh)
    frontal = mesh.astype(float) @ turn
    alignment = recipe.align(frontal)
    lines = (np.arange(-1, _GRID + 1) + 0.5) * -(-recipe.size // _GRID) - 0.5
    blur = _DEPTH_BLUR * recipe.size / (1 + 2 * recipe.margin)
    distances = (lines[:, None, None] - to_crop(frontal[:, :2], alignment)) / blur
    # A bell with exponential tails: a Gaussian would underflow far from the face.
    across, down = np.exp(-np.hypot(distances, 2) * 2).transpose(2, 0, 1).copy()
    # Not matrix products, for which BLAS would start threads that fight the other workers.
    depth = np.einsum("yp,xp->yx", down * frontal[:, 2], across) / np.einsum("yp,xp->yx", down, across)
    grid = from_crop(np.stack(np.meshgrid(lines, lines), axis=-1), alignment)
    return np.dstack([grid, depth]) @ turn.T
