import numpy as np
import pandas as pd
import pytest

from au_pipeline.inference.arrow import as_table
from au_pipeline.inference.columns import Columns

POINTS = [f"{axis}_{point}" for axis in "xy" for point in range(68)]


def converted(layout, **values):
    columns = Columns(["AU12", "AU12_intensity"], {"AU12": 0.5}, landmarks=True)
    row = [({"success": 1} | values).get(name, 0) for name in columns.names]
    return as_table(columns, ["a"], np.array([row], float), layout).to_pylist()[0]


def test_openface_angles_rebuild_the_direction_that_the_nose_points():
    row = converted("openface", pitch=30, yaw=45, roll=0)
    x, y = row["pose_Rx"], row["pose_Ry"]
    nose = [-np.sin(y), np.sin(x) * np.cos(y), -np.cos(x) * np.cos(y)]  # Rx Ry Rz (0, 0, -1)
    assert nose == pytest.approx([6**0.5 / 4, -0.5, -(6**0.5) / 4], abs=1e-6)  # right, up, and towards the camera
    assert converted("openface", roll=90)["pose_Rz"] == pytest.approx(np.pi / 2)


def test_openface_gaze_is_positive_to_the_right_and_down_and_intensity_is_r():
    row = converted("openface", gaze_pitch=30, gaze_yaw=60, AU12=0.5, AU12_intensity=3)
    assert (row["gaze_angle_x"], row["gaze_angle_y"]) == pytest.approx((np.pi / 3, np.arctan2(-0.5, 3**0.5 / 4)))
    assert row["AU12_r"] == 3


def test_pyfeat_angles_are_radians_to_the_subjects_right():
    row = converted("pyfeat", pitch=30, yaw=45, roll=90, gaze_yaw=60, timestamp=125.9)
    angles = [row[name] for name in ("Pitch", "Yaw", "Roll", "gaze_yaw", "gaze_angle")]
    assert angles == pytest.approx(np.pi / np.array([6, -4, -2, -3, 3]))
    assert row["approx_time"] == "02:05"


def test_an_openface_table(run, clip, blank, whole):
    assert "none in _r" in run(clip, blank("a.png"), "-o", "out.csv", "--format", "openface").stderr
    table = pd.read_csv("out.csv")
    assert list(table) == [
        *("frame", "face_id", "timestamp", "confidence", "success", "gaze_angle_x", "gaze_angle_y"),
        *("pose_Rx", "pose_Ry", "pose_Rz", *POINTS, "AU01_c", "AU06_c", "AU12_c", "AU45_c", "input"),
    ]
    assert list(table["frame"]) == [*range(1, 73), 1]
    np.testing.assert_array_equal(table[["AU12_c", "AU45_c"]][:72], whole[["AU12_present", "blink"]])
    assert table.iloc[72].dropna().to_dict() == {"frame": 1, "timestamp": 0, "success": 0, "input": "a.png"}


def test_a_pyfeat_table(run, clip, blank, whole):
    run(clip, blank("a.png"), "-o", "out.parquet", "--format", "pyfeat")
    table = pd.read_parquet("out.parquet")
    assert list(table)[:5] == ["FaceRectX", "FaceRectY", "FaceRectWidth", "FaceRectHeight", "FaceScore"]
    np.testing.assert_array_equal(table[["FaceRectWidth", "AU12"]][:72], whole[["box_width", "AU12"]])
    assert list(table.iloc[0][["FrameHeight", "FrameWidth", "frame", "Identity"]]) == [360, 640, 0, "Person_0"]
    assert list(table.iloc[72].dropna().index) == ["FrameHeight", "FrameWidth", "input", "frame", "approx_time"]
