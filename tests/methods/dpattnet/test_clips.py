import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from au_pipeline.bundle.history import Memory
from au_pipeline.methods.dpattnet.clips import NO_TARGET, Clips, usual_frame_rate
from au_pipeline.pipelines.dpattnet.training_nodes import in_tracks


def video(slots, rate=10, name="a"):
    return pd.DataFrame({"video": name, "slot": list(slots), "seconds": np.round(np.array(slots) / rate, 3)})


def clips_of(frames, memory, length=1, shift=0, wanted=None, spacing=1):
    wanted = np.ones(len(frames), bool) if wanted is None else wanted
    runs = Clips(in_tracks(frames), memory).runs(wanted, length, spacing, shift)
    found = [
        (target, sequence[place * spacing :][: memory.frames].tolist())
        for sequence, targets in zip(runs.sequences, runs.targets, strict=True)
        for place, target in enumerate(targets)
        if target != NO_TARGET
    ]
    assert sorted(target for target, _ in found) == np.flatnonzero(wanted).tolist()
    return dict(found)


def test_a_clip_repeats_its_first_frame_and_crosses_no_video_or_lost_face():
    frames = pd.concat([video([0, 1, 2, 4, 5]), video([6, 7], name="b")])
    expected = [[0, 0, 0], [0, 0, 1], [0, 1, 2], [3, 3, 3], [3, 3, 4], [5, 5, 5], [5, 5, 6]]
    assert clips_of(frames, Memory(10, 3)) == dict(enumerate(expected))


def test_each_frame_of_a_faster_video_ends_a_clip_at_the_models_rate():
    clips = clips_of(video(range(30), 30), Memory(10, 4))
    assert [clips[last] for last in (20, 21, 22)] == [[11, 14, 17, 20], [12, 15, 18, 21], [13, 16, 19, 22]]


def test_a_slower_video_has_its_frames_repeated():
    assert clips_of(video(range(5), 5), Memory(10, 5))[4] == [2, 3, 3, 4, 4]


def test_a_pause_longer_than_a_clip_opens_a_new_one():
    frames = video(range(4)).assign(seconds=[0, 0.1, 60, 60.1])
    assert clips_of(frames, Memory(10, 3))[3] == [2, 2, 3]


@pytest.mark.parametrize("rate", [23.976, 25, 29.97, 30, 59.94])
def test_rounded_stamps_skip_no_frame_at_the_models_own_rate(rate):
    frames = video(range(3000), rate)
    assert clips_of(frames, Memory(usual_frame_rate(frames), 3)) == {
        last: [max(last - 2, 0), max(last - 1, 0), last] for last in range(3000)
    }


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.floats(5, 60), st.integers(2, 9), st.integers(0, 1), st.integers(0, 2**16))
def test_runs_hold_the_same_clips_as_single_ones_and_span_the_same_time(rate, length, shift, seed):
    frames, memory = video(range(80), rate), Memory(10, 6)
    wanted = np.append(np.random.default_rng(seed).random(79) < 0.7, True)
    clips = clips_of(frames, memory, length, shift, wanted)
    assert clips == clips_of(frames, memory, wanted=wanted)
    assert (79 - clips[79][0]) / rate == pytest.approx(0.5, abs=max(0.1, 1 / rate))


def test_the_usual_rate_is_the_median_videos_and_stills_have_none():
    assert usual_frame_rate(pd.concat([video(range(51), r, str(n)) for n, r in enumerate([25, 50, 25])])) == 25
    assert usual_frame_rate(pd.concat([video([0]), video([1], name="b")])) is None


@pytest.mark.parametrize("shift", [0, 1, 2])
def test_spaced_targets_have_the_clips_that_they_have_alone(shift):
    frames, memory = pd.concat([video(range(20)), video([0, 1, 2, 5, 6], name="b")]), Memory(10, 4)
    wanted = np.arange(len(frames)) % 7 != 3
    assert clips_of(frames, memory, 3, shift, wanted, spacing=4) == clips_of(frames, memory, wanted=wanted)


def test_spaced_runs_interleave_and_waste_no_place():
    runs = Clips(in_tracks(video(range(8))), Memory(10, 3)).runs(np.ones(8, bool), 2, spacing=2)
    assert runs.targets.tolist() == [[5, 7], [4, 6], [1, 3], [0, 2]]
    assert runs.sequences[0].tolist() == [3, 4, 5, 6, 7]
