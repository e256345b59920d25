import numpy as np
import pytest

from au_pipeline.rendering.anatomy import draw_anatomy
from au_pipeline.rendering.expression import express
from au_pipeline.rendering.timeline import AUS, COLUMN, draw_coded_frames, draw_timeline


def coded_intensities(seed, people, frames, uncoded):
    rng = np.random.default_rng(seed)
    rows = []
    for turn in range(people):
        _, intensities = express(draw_anatomy(rng).vertices, draw_timeline(rng, frames, turn))
        rows.append(intensities[draw_coded_frames(rng, frames, uncoded)])
    return np.vstack(rows)


@pytest.fixture(scope="module")
def intensities():
    return coded_intensities(seed=0, people=150, frames=72, uncoded=20)


@pytest.mark.parametrize("au", AUS)
def test_each_au_is_present_in_a_fair_share_of_frames(intensities, au):
    assert 0.1 < (intensities[:, COLUMN[au]] > 0).mean() < 0.4
    assert set(intensities[:, COLUMN[au]]) == {0, 1, 2, 3, 4, 5}


@pytest.mark.parametrize("pair", [(5, 43), (24, 25), (24, 26), (12, 15)])
def test_opposed_aus_never_show_together(intensities, pair):
    assert not intensities[:, [COLUMN[au] for au in pair]].all(1).any()


def test_a_dropped_jaw_parts_the_lips(intensities):
    assert intensities[intensities[:, COLUMN[26]] > 0, COLUMN[25]].all()


@pytest.mark.parametrize(("au", "parts_lips"), [(10, True), (26, True), (12, False), (4, False)])
def test_lips_part_is_labelled_from_the_gap(au, parts_lips):
    levels = 5.0 * (np.array([AUS]) == au)
    _, shown = express(draw_anatomy(np.random.default_rng(0)).vertices, levels)
    assert (shown[0, COLUMN[25]] > 0) == parts_lips


@pytest.mark.parametrize("seed", range(10))
def test_nine_short_videos_show_every_au(seed):
    assert coded_intensities(seed, people=9, frames=24, uncoded=8).any(0).all()


@pytest.mark.parametrize(("frames", "uncoded"), [(72, 20), (16, 0), (5, 4), (1, 0)])
def test_uncoded_frames_form_at_most_two_stretches(frames, uncoded):
    for seed in range(20):
        coded = draw_coded_frames(np.random.default_rng(seed), frames, uncoded)
        steps = np.diff([-1, *coded, frames])
        assert len(coded) == frames - uncoded
        assert steps.min() >= 1
        assert (steps > 1).sum() <= 2
