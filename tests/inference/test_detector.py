import numpy as np
import pandas as pd
import pytest

from au_pipeline import Detector
from au_pipeline.errors import UserError
from au_pipeline.faces.tracking import track_faces
from au_pipeline.media.pictures import read_picture
from au_pipeline.shape.landmarks import landmarks_68

COLUMNS = [
    *("input", "frame", "timestamp", "face_id", "success", "confidence"),
    *("box_x", "box_y", "box_width", "box_height", "pitch", "yaw", "roll"),
    *("AU01", "AU06", "AU12", "AU01_present", "AU06_present", "AU12_present"),
]


@pytest.fixture(scope="module")
def detector(real_data, colour_bundle):
    return Detector.load(colour_bundle)


def test_no_model_says_how_to_get_one():
    with pytest.raises(UserError, match="--model"):
        Detector.load()


def test_a_row_a_face_scored_on_the_recipes_crop(detector, real_data):
    path = real_data / "pyfeat/multi_face.jpg"
    table = detector.detect(path, landmarks=True)
    assert list(table.columns) == COLUMNS + [f"{axis}_{point}" for axis in "xy" for point in range(68)]
    assert list(table["face_id"]) == [0, 1, 2, 3, 4]

    ((frame, faces),) = track_faces(path)
    (recipe,) = detector.model.recipes
    colours = [recipe.cut(frame.picture, recipe.align(face.mesh)).mean(axis=(0, 1)) / 255 for face in faces]
    np.testing.assert_allclose(table[["AU01", "AU06", "AU12"]], colours, atol=1e-5)
    np.testing.assert_array_equal(table[["x_8", "y_8"]], [landmarks_68(face.mesh)[8] for face in faces])
    np.testing.assert_array_equal(table.filter(like="box_"), [face.box for face in faces])
    assert table["AU01_present"].all() and not table["AU12_present"].any()
    assert list(table["AU06_present"]) == list(table["AU06"] >= 0.5)


def test_an_array_gives_what_its_file_gives(detector, real_data):
    path = real_data / "pyfeat/single_face.jpg"
    from_array, from_file = detector.detect(read_picture(path)), detector.detect(str(path))
    pd.testing.assert_frame_equal(from_array.drop(columns="input"), from_file.drop(columns="input"))


def test_a_frame_with_no_face_keeps_an_empty_row(detector):
    table = detector.detect(np.zeros((60, 80), np.uint8))
    assert list(table.columns) == COLUMNS
    assert table.iloc[0].dropna().to_dict() == {"input": "array", "frame": 0, "timestamp": 0, "success": 0}
