import numpy as np
import pytest

from au_pipeline.corpora.landmark_files import read_landmarks
from au_pipeline.errors import UserError

SHAPES = np.arange(3 * 68 * 2).reshape(3, 68, 2) / 2
PTS = "version: 1\nn_points:  68\n{\n" + "".join(f"{x + 1} {y + 1}\n" for x, y in SHAPES[0]) + "}\n"
FIRST = np.array([0])


@pytest.mark.parametrize("text", [PTS, PTS.strip(), "\ufeff" + PTS.replace("\n", " \r\n").replace(" ", "\t")])
def test_pts_counts_pixels_from_one(tmp_path, text):
    (tmp_path / "face.PTS").write_bytes(text.encode())
    shapes = read_landmarks(tmp_path / "face.PTS", FIRST)
    np.testing.assert_array_equal(shapes, SHAPES[:1].astype(np.float32), strict=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a .pts file"),
        (PTS[:-20], "not a .pts file"),
        (PTS + PTS, "not a .pts file"),
        (PTS.replace("1.0 1.5", "1.0 x", 1), "not a .pts file"),
        (PTS.replace("1.0 1.5", "1.0 1.5 2", 1), "not a .pts file"),
        (PTS.replace("1.0 1.5\n", "", 1), "has 67 points"),
        (PTS.replace("1.0 1.5", "nan 1e99", 1), "not all finite"),
    ],
)
def test_damaged_pts(tmp_path, text, message):
    (tmp_path / "face.pts").write_text(text)
    with pytest.raises(UserError, match=message):
        read_landmarks(tmp_path / "face.pts", FIRST)


def test_pts_cannot_stand_for_a_whole_video(tmp_path):
    (tmp_path / "face.pts").write_text(PTS)
    with pytest.raises(UserError, match="several frames"):
        read_landmarks(tmp_path / "face.pts", np.array([0, 1]))


@pytest.mark.parametrize("frames", [[2, 0, 2], []])
def test_npy_is_indexed_by_frame(tmp_path, frames):
    np.save(tmp_path / "clip.npy", SHAPES)
    shapes = read_landmarks(tmp_path / "clip.npy", np.array(frames))
    np.testing.assert_array_equal(shapes, SHAPES[frames].astype(np.float32), strict=True)


@pytest.mark.parametrize(
    ("array", "frame", "message"),
    [
        (SHAPES, 3, "none for frame 3"),
        (SHAPES, -1, "none for frame -1"),
        (SHAPES[:, :49], 0, r"shape \(3, 49, 2\)"),
        (SHAPES.astype(str), 0, "Save numbers"),
        (SHAPES.astype(object), 0, "not an array of numbers"),
        (SHAPES * np.nan, 1, "frame 1 are not all finite"),
    ],
)
def test_wrong_npy(tmp_path, array, frame, message):
    np.save(tmp_path / "clip.npy", array)
    with pytest.raises(UserError, match=message):
        read_landmarks(tmp_path / "clip.npy", np.array([frame]))


@pytest.mark.parametrize("length", [0, 5, 40, 1000])
def test_npy_cut_short(tmp_path, length):
    path = tmp_path / "clip.npy"
    np.save(path, SHAPES)
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(UserError, match="damaged"):
        read_landmarks(path, FIRST)


@pytest.mark.parametrize("name", ["absent.pts", "absent.npy", "face.txt"])
def test_missing_or_other_file(tmp_path, name):
    with pytest.raises(UserError, match=name):
        read_landmarks(tmp_path / name, FIRST)
