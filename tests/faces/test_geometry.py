import cv2
import numpy as np
import pytest

from au_pipeline.faces.detection import merge_overlapping
from au_pipeline.faces.pose import REFERENCE_FACE, head_pose
from au_pipeline.faces.region import Region

NOSE_TIP, FOREHEAD = 4, 10


def turned_face(pitch, yaw, roll):
    mesh = np.zeros((478, 3))
    mesh[list(REFERENCE_FACE)] = list(REFERENCE_FACE.values())
    for axis_angle in np.diag(np.radians([-pitch, -yaw, roll])):
        mesh = mesh @ cv2.Rodrigues(axis_angle)[0].T
    return mesh


@pytest.mark.parametrize("seed", range(10))
def test_pose_is_recovered_at_any_place_and_size(seed):
    random = np.random.default_rng(seed)
    angles = random.uniform(-80, 80, 3)
    mesh = turned_face(*angles) * random.uniform(10, 500) + random.uniform(-999, 999, 3)
    assert head_pose(mesh) == pytest.approx(angles)


def test_positive_is_up_right_and_clockwise():
    assert turned_face(20, 0, 0)[NOSE_TIP, 1] < turned_face(0, 0, 0)[NOSE_TIP, 1]
    assert turned_face(0, 20, 0)[NOSE_TIP, 0] > 0
    assert turned_face(0, 0, 20)[FOREHEAD, 0] > 0


@pytest.mark.parametrize("seed", range(10))
def test_a_sampled_pixel_maps_back_to_where_it_came_from(seed):
    random = np.random.default_rng(seed)
    own_coordinates = np.dstack(np.meshgrid(np.arange(200), np.arange(200))).astype(np.float32)
    region = Region(*random.uniform(80, 120, 2), random.uniform(10, 100), random.uniform(-3, 3))
    centres = np.dstack(np.meshgrid(np.arange(16), np.arange(16))) + 0.5
    sample = region.sample(own_coordinates, 16, cv2.BORDER_CONSTANT)[0] * 255
    np.testing.assert_allclose(sample, region.to_picture(centres, 16), atol=0.04)


def test_a_region_is_half_again_the_longer_side_and_follows_the_eyes():
    region = Region.around_face(np.array([[0, 0], [20, 40]]), np.array([[5, 5], [15, 15]]))
    assert region == Region(10, 20, 60, np.pi / 4)


def test_overlapping_boxes_are_averaged_by_score():
    boxes = np.array([[[50, 50], [60, 60]], [[0, 0], [10, 10]], [[3, 0], [13, 10]], [[5, 5], [5, 5]]])
    scores, merged = zip(*merge_overlapping(np.array([0.7, 1.0, 0.5, 0.9]), boxes), strict=True)
    assert scores == (1.0, 0.7)
    np.testing.assert_allclose(merged, [[[1, 0], [11, 10]], [[50, 50], [60, 60]]])
