import cv2
import numpy as np
import pytest

from au_pipeline.shape.sift import DenseSift

POINTS = np.random.default_rng(0).uniform(25, 70, (1, 20, 2))


@pytest.fixture
def crop():
    noise = cv2.GaussianBlur(np.random.default_rng(1).normal(size=(96, 96)), (0, 0), 3)
    return cv2.cvtColor(cv2.normalize(noise, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U), cv2.COLOR_GRAY2RGB)


def unit(descriptors):
    rows = descriptors.reshape(-1, 128).astype(float)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_descriptors_agree_with_opencvs(crop):
    points = POINTS.round()  # OpenCV rounds them
    keypoints = [cv2.KeyPoint(x, y, 15 / 3, 0) for x, y in points[0]]
    theirs = cv2.SIFT_create(sigma=0.95).compute(crop, keypoints)[1]
    assert (unit(DenseSift(crop[None], 15).at(points)) * unit(theirs)).sum(axis=1).min() > 0.98


def test_descriptors_follow_a_shift_and_ignore_contrast(crop):
    moved = np.roll(crop // 2 + 40, (3, -5), axis=(0, 1))
    both = DenseSift(np.stack([crop, moved]), 12).at(np.concatenate([POINTS, POINTS + np.array([-5, 3])]))
    assert (unit(both[0]) * unit(both[1])).sum(axis=1).min() > 0.99


def test_each_crop_takes_its_own_share_of_the_shapes(crop):
    shapes = np.concatenate([POINTS + shift for shift in range(4)])
    together = DenseSift(np.stack([crop, crop[::-1]]), 12).at(shapes)
    np.testing.assert_array_equal(together[2:], DenseSift(crop[None, ::-1], 12).at(shapes[2:]))


def test_a_blank_or_a_place_off_the_crop_gives_zeros(crop):
    assert not DenseSift(np.zeros_like(crop)[None], 12).at(POINTS).any()
    assert not DenseSift(crop[None], 12).at(POINTS + 1e6).any()
