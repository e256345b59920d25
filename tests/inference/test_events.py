from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from au_pipeline import find_events, summarise
from au_pipeline.inference.blinks import with_blinks
from au_pipeline.inference.columns import BLINK, FACE_ID, OPENNESS, SUCCESS, Columns, Scored
from au_pipeline.inference.elan import elan_document
from au_pipeline.inference.smoothing import smoothed

COLUMNS = Columns(["AU12"], {"AU12": 0.5}, landmarks=False)


@pytest.fixture
def table():
    """Every third frame of a 30 fps video, with the face missing from one."""
    scores = np.array([0.1, 0.6, 0.9, 0.7, 0.2, 0.8, np.nan, 0.6, 0.7, 0.8])
    seen = np.where(np.isnan(scores), np.nan, 1)
    openness = np.array([3, 3, 3, 1, 0, 3, 3, 3, 3, 3]) / 10
    keys = {"input": "a", "frame": np.arange(10) * 3, "timestamp": np.arange(10) / 10, "face_id": seen * 0}
    eyes = {"eye_openness_left": openness, "eye_openness_right": openness, "blink": (openness < 0.2) * seen}
    aus = {"AU12": scores, "AU12_present": (scores > 0.5) * seen}
    return pd.DataFrame(keys | {"success": np.nan_to_num(seen), "reliable": seen} | eyes | aus)


def frames(places, values, faces=None):
    for index, value in enumerate(values):
        row = np.full(len(COLUMNS.names), np.nan)
        row[[SUCCESS, FACE_ID]] = (0, np.nan) if np.isnan(value) else (1, faces[index] if faces else 0)
        row[places] = value
        yield Scored(index, index / 10, row[None])


def test_events_end_where_the_au_or_the_face_does(table):
    events = find_events(table)
    assert list(events["event"]) == ["AU12"] * 3 + ["blink"]
    expected = [
        [0.1, 0.2, 0.4, 3, 6, 9],
        [0.5, 0.5, 0.6, 15, 15, 15],
        [0.7, 0.9, 1, 21, 27, 27],
        [0.3, 0.4, 0.5, 9, 12, 12],
    ]
    np.testing.assert_allclose(events[["onset", "peak", "offset", "onset_frame", "peak_frame", "last_frame"]], expected)
    assert list(find_events(table, shortest=0.25)["onset_frame"]) == [3, 21, 9]


def test_a_summary_counts_only_frames_with_the_face(table):
    (row,) = summarise(table).to_dict("records")
    counts = {"face_id": 0, "frames": 10, "frames_with_face": 9, "blink_events": 1, "AU12_events": 3}
    means = {"seconds_with_face": 0.9, "reliable_share": 1, "AU12_mean": 0.6, "AU12_share": 7 / 9}
    assert row == pytest.approx({"input": "a", "blinks_per_minute": 60 / 0.9} | counts | means)


def test_the_elan_file_holds_the_events_and_points_at_the_video(table):
    document = ElementTree.fromstring(elan_document(find_events(table), Path("/in/<a> & b.mp4"), Path("/out")))
    times = {slot.get("TIME_SLOT_ID"): int(slot.get("TIME_VALUE")) for slot in document.iter("TIME_SLOT")}
    tiers = {
        tier.get("TIER_ID"): [
            (times[note.get("TIME_SLOT_REF1")], times[note.get("TIME_SLOT_REF2")])
            for note in tier.iter("ALIGNABLE_ANNOTATION")
        ]
        for tier in document.iter("TIER")
    }
    assert tiers == {"face 0 AU12": [(100, 400), (500, 600), (700, 1000)], "face 0 blink": [(300, 500)]}
    assert document.find("HEADER/MEDIA_DESCRIPTOR").get("MEDIA_URL") == "file:///in/%3Ca%3E%20%26%20b.mp4"


@pytest.mark.parametrize(
    ("tenths", "blinks"),
    [
        ("3331133", "0001100"),
        ("33111111133", "00000000000"),  # too long
        ("1111111", "0000000"),  # narrow eyes
        ("33311", "00000"),  # never seen to open
        ("331.33", "000.00"),
    ],
)
def test_a_blink_is_a_brief_closure(tenths, blinks):
    values = [np.nan if digit == "." else int(digit) / 10 for digit in tenths]
    found = [frame.rows[0, BLINK] for frame in with_blinks(frames(OPENNESS, values))]
    assert "".join("." if np.isnan(value) else f"{value:.0f}" for value in found) == blinks


def test_smoothing_mixes_in_neither_gaps_nor_other_faces():
    raw = frames(COLUMNS.outputs, [0, 0.6, 0.9, np.nan, 0.5, 1], faces=[0, 0, 0, 0, 0, 1])
    scores = [frame.rows[0, COLUMNS.outputs][0] for frame in smoothed(raw, COLUMNS.outputs, 0.2)]
    np.testing.assert_allclose(scores, [0.3, 0.5, 0.75, np.nan, 0.5, 1])
