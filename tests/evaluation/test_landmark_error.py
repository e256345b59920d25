import numpy as np
import pytest

from au_pipeline.evaluation.landmarks import landmark_error, pupil_distance, score_landmarks


def test_five_pixels_off_between_pupils_fifty_apart_is_a_tenth():
    truth = np.zeros((1, 68, 2))
    truth[0, 36:48, 0] = [-9, -3, 3, 9, 3, -3, 41, 47, 53, 59, 53, 47]
    assert landmark_error(truth + np.array([3, 4]), truth, pupil_distance(truth)) == pytest.approx([0.1])


def test_people_count_equally_in_the_mean_and_frames_in_the_curve():
    scores = score_landmarks(np.array([[0.3, 0.01]] * 3 + [[0.1, 0.09]]), np.array(["a", "a", "a", "b"]), 0)
    assert [stage["landmark_error"] for stage in scores["per_stage"]] == pytest.approx([0.2, 0.05])
    curve = dict(zip(*scores["cumulative"].values(), strict=True))
    assert (curve[0], curve[0.05], curve[0.1]) == (0, 0.75, 1)
