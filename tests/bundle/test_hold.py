import numpy as np
import pytest

from au_pipeline.bundle.hold import Hold
from au_pipeline.bundle.manifest import Manifest


def follow(probabilities, settling=0, interval=1 / 30):
    hold = Hold(Manifest("m", ["other", "AU12"], {"AU12": 0.5}, [], "none", False, "nothing", [], {}, 0.1, settling))
    rows, held = np.column_stack([probabilities, probabilities]), None
    for frame, row in enumerate(rows):
        held = hold.apply(row, frame * interval, held)
    return rows.T


def test_noise_about_the_threshold_switches_nothing():
    assert (follow([0.52, 0.45, 0.55, 0.41, 0.58])[1] >= 0.5).all()
    assert (follow([0.48, 0.55, 0.45, 0.59])[1] < 0.5).all()


def test_a_clear_move_switches_at_once_and_only_held_values_change():
    given = [0.1, 0.55, 0.61, 0.55, 0.45, 0.39]
    other, held = follow(given)
    assert held == pytest.approx([0.1, 0.499, 0.61, 0.55, 0.501, 0.39])
    assert other.tolist() == given


def test_settling_stills_noise_that_is_wider_than_the_hold():
    noisy = [0.4, 0.65, 0.35, 0.66, 0.34, 0.64]
    assert (follow(noisy)[1] >= 0.5).sum() == 3
    other, settled = follow(noisy, settling=0.15)
    assert (settled < 0.5).all() and other.tolist() == noisy


def test_settling_keeps_a_blink_of_one_frame_and_follows_a_slight_move():
    assert follow([0.02, 0.9, 0.02], settling=0.15)[1] == pytest.approx([0.02, 0.9, 0.02])
    assert follow([0.1, 0.3], settling=0.15, interval=0.15)[1][1] == pytest.approx(0.3 - 0.2 / np.e)


@pytest.mark.parametrize("interval", [0, 5])
def test_frames_without_times_or_far_apart_are_not_averaged(interval):
    assert follow([0.1, 0.3, 0.2], settling=0.15, interval=interval)[1] == pytest.approx([0.1, 0.3, 0.2])
