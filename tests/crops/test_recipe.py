import numpy as np
import pytest
from skimage.transform import SimilarityTransform

from au_pipeline.crops.recipe import ANCHORS, CropRecipe, to_crop


@pytest.mark.parametrize("seed", range(10))
def test_a_face_of_any_size_and_tilt_lands_on_the_anchors(seed):
    rng = np.random.default_rng(seed)
    anchors = np.array(list(ANCHORS.values()))
    place = SimilarityTransform(scale=rng.uniform(30, 600), rotation=rng.uniform(-3, 3), translation=(500, 500))
    mesh = np.zeros((478, 3))
    mesh[list(ANCHORS), :2] = place(anchors - 0.5)
    recipe = CropRecipe(64, 0.0)
    alignment = recipe.align(mesh)
    np.testing.assert_allclose(to_crop(place(anchors - 0.5), alignment), anchors * 64 - 0.5, atol=1e-6)

    # A picture whose pixels hold their own coordinates shows where each crop pixel came from.
    coordinates = np.dstack(np.meshgrid(np.arange(1000), np.arange(1000))).astype(np.float32)
    came_from = to_crop(recipe.cut(coordinates, alignment).reshape(-1, 2), alignment).reshape(64, 64, 2)
    np.testing.assert_allclose(came_from, np.dstack(np.meshgrid(np.arange(64), np.arange(64))), atol=0.06)


def test_the_alignment_is_the_similarity_of_least_squared_error():
    mesh, recipe = np.random.default_rng(0).uniform(0, 500, (478, 3)).astype(np.float32), CropRecipe(96, 0.2)
    targets = (np.array(list(ANCHORS.values())) + 0.2) / 1.4 * 96 - 0.5
    expected = SimilarityTransform.from_estimate(mesh[list(ANCHORS), :2].astype(float), targets)
    np.testing.assert_allclose(recipe.align(mesh), expected.params[:2], atol=1e-10)


def test_fine_stripes_on_a_large_face_blur_instead_of_aliasing():
    stripes = np.tile(np.array([0, 255], np.uint8)[None, :, None], (400, 200, 3))
    crop = CropRecipe(64, 0.0).cut(stripes, np.array([[0.25, 0, -5], [0, 0.25, -5]]))
    assert np.abs(crop - 127.5).max() < 5
