import tarfile

import cv2
import numpy as np
import pandas as pd
import pytest

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.faces.cutting import cut_face
from au_pipeline.faces.finding import find_faces
from au_pipeline.faces.pose import head_pose

BOX = CropRecipe(96, 0.25, "detector_box")


@pytest.fixture(scope="module")
def shots(real_data):
    """Four people: neutral, smiling, and turned each way."""
    files = pd.read_csv(real_data / "imm/labels.csv")["file"].to_numpy().reshape(-1, 6)[:4, :4]
    with tarfile.open(real_data / "imm/imm.tar") as tar:
        data = [np.frombuffer(tar.extractfile(name).read(), np.uint8) for name in files.ravel()]
    pictures = [cv2.imdecode(one, cv2.IMREAD_COLOR_RGB) for one in data]
    return [(picture, find_faces(picture)[0].mesh) for picture in pictures]


def place_in_crop(recipe, picture, mesh, point):
    """Where a dot painted on a mesh point lands, as fractions of the crop."""
    painted = cv2.circle(np.zeros_like(picture), np.rint(mesh[point, :2]).astype(int), 4, (255,) * 3, cv2.FILLED)
    moments = cv2.moments(cut_face(recipe, painted, mesh).crop[..., 0])
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"] / recipe.size


def test_frontal_crops_put_a_turned_nose_and_mouth_back_on_the_midline(shots):
    turned = [shot for shot in shots if abs(head_pose(shot[1])[1]) > 20]
    assert len(turned) >= 4
    offsets = {
        alignment: [
            abs(place_in_crop(CropRecipe(100, 0.0, alignment), *shot, point)[0] - 0.5)
            for shot in turned
            for point in (4, 13)
        ]
        for alignment in ("frontal", "similarity")
    }
    assert max(offsets["frontal"]) < 0.04 < np.mean(offsets["similarity"])


def test_frontal_crops_keep_the_expression(shots):
    def mouth_width(shot):
        left, right = (place_in_crop(CropRecipe(100, 0.0, "frontal"), *shot, point) for point in (61, 291))
        return right[0] - left[0]

    assert mouth_width(shots[1]) > 1.1 * mouth_width(shots[0])


def test_the_detectors_box_is_upright_holds_the_face_and_ignores_the_mesh(shots):
    for picture, mesh in shots:
        alignment = cut_face(BOX, picture, mesh).alignment
        np.testing.assert_array_equal(cut_face(BOX, picture, mesh + np.float32([7, -5, 0])).alignment, alignment)
        assert alignment[0, 1] == 0
        assert np.abs(alignment @ (*mesh[:, :2].mean(axis=0), 1) - 48).max() < 12


def test_a_face_that_the_detector_misses_gets_a_rough_box(shots):
    picture, mesh = shots[0]
    alignment = cut_face(BOX, np.zeros_like(picture), mesh).alignment
    assert np.abs(alignment @ (*mesh[:, :2].mean(axis=0), 1) - 48).max() < 16
