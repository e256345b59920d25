import numpy as np
import pytest
from skimage.transform import SimilarityTransform, warp

from au_pipeline.methods.piap_df.regions import REGIONS, draw_maps, draw_masks
from au_pipeline.shape.landmarks import MIRROR_68

SIZE, EYE_GAP = 400, 48
AUS = [*REGIONS, 99]


@pytest.fixture
def face():
    """A schematic face, a little lopsided so that a mirror changes it."""
    turn = np.linspace(0, np.pi, 17)
    jaw = np.c_[-2.1 * np.cos(turn), 0.3 + 3.2 * np.sin(turn)]
    points = np.zeros((68, 2))
    points[:17] = jaw
    left = {
        **{17: (-1.7, -0.5), 18: (-1.4, -0.7), 19: (-1.1, -0.75), 20: (-0.8, -0.7), 21: (-0.4, -0.6)},
        **{27: (0, -0.1), 28: (0, 0.3), 29: (0, 0.7), 30: (0, 1.0), 31: (-0.5, 1.3), 32: (-0.25, 1.35), 33: (0, 1.4)},
        **{36: (-1.4, 0), 37: (-1.1, -0.15), 38: (-0.8, -0.15), 39: (-0.5, 0), 40: (-0.8, 0.12), 41: (-1.1, 0.12)},
        **{48: (-0.8, 2.1), 49: (-0.5, 1.9), 50: (-0.2, 1.8), 51: (0, 1.85), 57: (0, 2.45), 58: (-0.25, 2.4)},
        **{59: (-0.55, 2.3), 60: (-0.7, 2.1), 61: (-0.25, 2.05), 62: (0, 2.05), 66: (0, 2.15), 67: (-0.25, 2.15)},
    }
    for index, (x, y) in left.items():
        points[MIRROR_68[index]], points[index] = (-x, y), (x, y)
    points[[17, 18, 19, 48], 1] -= 0.15
    return points * EYE_GAP + (199.63, 130.37)  # no edge falls on a pixel centre


def overlap(one, other):
    return (one & other).sum(axis=(1, 2)) / (one | other).sum(axis=(1, 2))


def test_au14_is_two_ellipses_of_the_stated_radii(face):
    assert draw_masks(face, [14], SIZE).sum() == pytest.approx(2 * np.pi * 0.45 * 0.4 * EYE_GAP**2, rel=0.01)


def test_regions_lie_where_their_muscles_are(face):
    brow_raiser, chin_raiser = draw_masks(face, [1, 17], SIZE)
    assert np.nonzero(brow_raiser)[0].min() == pytest.approx(face[20, 1] - EYE_GAP, abs=1.5)
    assert np.nonzero(brow_raiser)[0].max() < face[38, 1]
    assert np.nonzero(chin_raiser)[0].min() > face[66, 1]


@pytest.mark.parametrize("renumbered", [False, True])
def test_masks_follow_a_mirror(face, renumbered):
    mirrored = face * (-1, 1) + (SIZE - 1, 0)
    masks = draw_masks(mirrored[MIRROR_68] if renumbered else mirrored, AUS, SIZE)
    assert overlap(masks, draw_masks(face, AUS, SIZE)[:, :, ::-1]).min() > 0.99


@pytest.mark.parametrize("seed", range(6))
def test_masks_follow_rotation_and_scale(face, seed):
    rng = np.random.default_rng(seed)
    turn = SimilarityTransform(scale=rng.uniform(0.8, 1.3), rotation=rng.uniform(-np.pi, np.pi))
    move = SimilarityTransform(translation=(-200, -180)) + turn + SimilarityTransform(translation=(200, 200))
    expected = np.stack([warp(mask.astype(float), move.inverse) > 0.5 for mask in draw_masks(face, AUS, SIZE)])
    assert overlap(draw_masks(move(face), AUS, SIZE), expected).min() > 0.92


def test_small_maps_keep_the_share_of_the_crop_that_a_region_covers(face):
    shares = draw_maps(face.ravel(), AUS, SIZE, 24).mean(axis=(1, 2)) / 255
    np.testing.assert_allclose(shares, draw_masks(face, AUS, SIZE).mean(axis=(1, 2)), rtol=0.15)
