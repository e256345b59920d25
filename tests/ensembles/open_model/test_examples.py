from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from au_pipeline.ensembles.open_model.examples.portraits import Portrait
from au_pipeline.ensembles.open_model.examples.puppet import Puppet
from au_pipeline.ensembles.open_model.examples.targets import MIRRORED, PRESENCE, TARGETS, Action, targets_of
from au_pipeline.faces.eyes import eye_openness
from au_pipeline.faces.finding import find_faces
from au_pipeline.rendering.frame import draw_frame
from au_pipeline.rendering.staging import Light, Pose
from au_pipeline.rendering.timeline import AUS, COLUMN
from au_pipeline.rendering.video import cast
from au_pipeline.shape.landmarks import landmarks_68

AT_REST = Action(np.zeros(len(AUS), np.float32), np.ones((len(AUS), 2), np.float32), None)


def action(au, sides=(1, 1)):
    levels, shares = AT_REST.levels.copy(), AT_REST.sides.copy()
    levels[COLUMN[au]], shares[COLUMN[au]] = 5, sides
    return Action(levels, shares, None)


@pytest.fixture(scope="module")
def face():
    _, person = cast(np.random.default_rng(1))
    picture, _ = draw_frame(person, AT_REST.levels, Pose(), Light(), np.full((256, 256, 3), 0.6, np.float32))
    picture = (255 * picture).clip(0, 255).astype(np.uint8)
    return picture, find_faces(picture)[0].mesh


def mesh_after(face, done):
    no_wrinkles = np.zeros((len(AUS), 288, 288), np.float32)
    return find_faces(Puppet(face[0], landmarks_68(face[1])).perform(np.random.default_rng(0), done, no_wrinkles))[
        0
    ].mesh


def rise(face, done):
    return (landmarks_68(mesh_after(face, AT_REST)) - landmarks_68(mesh_after(face, done)))[:, 1]


@pytest.mark.parametrize(("au", "points", "sign"), [(2, [18, 25], 1), (12, [48, 54], 1), (15, [48, 54], -1)])
def test_a_photograph_moves_as_the_au_does(face, au, points, sign):
    assert (sign * rise(face, action(au))[points] > 2).all()


def test_the_persons_left_is_the_pictures_right(face):
    on_picture_left, on_picture_right = rise(face, action(12, (1, 0)))[[48, 54]]
    assert on_picture_right > on_picture_left + 2


def test_a_photographs_eyes_close(face):
    assert (eye_openness(mesh_after(face, action(43))) < 0.6 * eye_openness(face[1])).all()


def test_targets_keep_what_is_unknown_and_swap_sides_in_a_mirror():
    before = np.zeros(len(AUS))
    before[[COLUMN[2], COLUMN[4]]] = 1, np.nan
    targets = pd.Series(targets_of(action(12, (1, 0.1)), before), TARGETS)
    assert targets[["AU02", "AU12", "AU12_left", "AU12_right", "AU12_intensity"]].tolist() == [1, 1, 1, 0, 5]
    assert targets[["AU04", "AU02_left", "AU02_intensity", "expression_neutral"]].isna().all()
    assert targets.iloc[MIRRORED].set_axis(TARGETS)[["AU12_left", "AU12_right"]].tolist() == [0, 1]
    named = pd.Series(targets_of(replace(AT_REST, expression="neutral"), before), TARGETS).filter(like="expression")
    assert named.sum() == named["expression_neutral"] == 1


def test_nothing_is_added_to_a_part_that_acts_or_is_hidden(face):
    presence = np.zeros(len(AUS))
    presence[[COLUMN[12], COLUMN[1]]] = 1, np.nan
    stills = Portrait(*face, presence, "happiness").moved(np.random.default_rng(0), 30)
    targets = pd.DataFrame([targets for *_, targets in stills], columns=TARGETS)
    added = {au for au in PRESENCE if targets[f"{au}_intensity"].notna().any()}
    assert added and added <= {"AU05", "AU06", "AU07", "AU09", "AU43"}
    assert (targets["AU12"] == 1).all() and targets["expression_happiness"].isna().all()
