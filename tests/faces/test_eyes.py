import numpy as np
import pytest

from au_pipeline.faces.eyes import eye_openness, gaze
from au_pipeline.faces.finding import find_faces
from au_pipeline.faces.pose import head_rotation
from au_pipeline.rendering.anatomy import draw_anatomy
from au_pipeline.rendering.expression import express
from au_pipeline.rendering.frame import draw_frame
from au_pipeline.rendering.person import draw_person
from au_pipeline.rendering.staging import Light, Pose
from au_pipeline.rendering.timeline import AUS


def test_openness_is_height_over_width_for_the_subjects_left_then_right():
    mesh = np.zeros((478, 3))
    mesh[[263, 362, 386, 374], :2] = [(70, 0), (40, 0), (55, -6), (55, 3)]
    mesh[[33, 133, 159, 145], :2] = [(0, 0), (20, 0), (10, -1), (10, 1)]
    assert eye_openness(mesh) == pytest.approx([0.3, 0.1])


def test_gaze_follows_rendered_eyes_whichever_way_the_head_is_turned():
    rng = np.random.default_rng(7)
    anatomy = draw_anatomy(rng)
    person, (weights, _) = draw_person(rng, anatomy), express(anatomy.vertices, np.zeros((1, len(AUS))))

    def measured(**pose):
        picture, _ = draw_frame(person, weights[0], Pose(**pose), Light(), np.zeros((320, 320, 3), np.float32))
        mesh = find_faces((picture * 255).clip(0, 255).astype(np.uint8))[0].mesh
        return gaze(mesh, head_rotation(mesh))

    for head, eyes in [(0, 0), (0, 15), (0, -15), (20, -20), (-20, 20), (15, 10)]:
        assert measured(yaw=head, gaze_yaw=eyes)[1] == pytest.approx(head + eyes, abs=6)
    assert measured(pitch=10, gaze_pitch=8)[0] > measured()[0] + 5 > measured(pitch=-10, gaze_pitch=-8)[0] + 10
