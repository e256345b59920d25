import numpy as np
import pytest

from au_pipeline.bundle.hold import Hold
from au_pipeline.bundle.manifest import Manifest


def follow(probabilities):
    hold = Hold(Manifest("m", ["other", "AU12"], {"AU12": 0.5}, [], "none", False, "nothing", [], {}, hold=0.1))
    rows, was_on = np.column_stack([probabilities, probabilities]), None
    for row in rows:
        was_on = hold.apply(row, was_on)
    return rows.T


def test_noise_about_the_threshold_switches_nothing():
    assert (follow([0.52, 0.45, 0.55, 0.41, 0.58])[1] >= 0.5).all()
    assert (follow([0.48, 0.55, 0.45, 0.59])[1] < 0.5).all()


def test_a_clear_move_switches_at_once_and_only_held_values_change():
    given = [0.1, 0.55, 0.61, 0.55, 0.45, 0.39]
    other, held = follow(given)
    assert held == pytest.approx([0.1, 0.499, 0.61, 0.55, 0.501, 0.39])
    assert other.tolist() == given
