import numpy as np
import pytest

from au_pipeline.rendering.anatomy import draw_anatomy
from au_pipeline.rendering.expression import express
from au_pipeline.rendering.frame import draw_frame
from au_pipeline.rendering.person import draw_person
from au_pipeline.rendering.staging import Light, Pose
from au_pipeline.rendering.timeline import AUS
from au_pipeline.shape.landmarks import MIRROR_68

SIZE = 224


@pytest.fixture(scope="module", params=[0, 1])
def portrait(request):
    rng = np.random.default_rng(request.param)
    anatomy = draw_anatomy(rng)
    person = draw_person(rng, anatomy)

    def draw(au=None, level=5.0, **pose):
        weights, _ = express(anatomy.vertices, level * (np.array([AUS]) == au))
        return draw_frame(person, weights[0], Pose(**pose), Light(), np.zeros((SIZE, SIZE, 3), np.float32))

    return draw


def test_frontal_landmarks_mirror_about_the_middle_of_the_picture(portrait):
    _, points = portrait()
    assert points[MIRROR_68] * (-1, 1) + (SIZE - 1, 0) == pytest.approx(points, abs=0.3)


def test_landmarks_run_in_the_order_of_300w(portrait):
    _, points = portrait()
    assert (np.diff(points[:17, 0]) > 0).all()
    assert (np.diff(points[17:27, 0]) > 0).all()
    assert (np.diff(points[[19, 37, 41, 30, 33, 51, 62, 57, 8], 1]) > 0).all()


def test_brow_landmarks_lie_on_the_painted_brows(portrait):
    picture, points = portrait(yaw=10, roll=5)
    x, y = np.rint(points[[18, 19, 20, 23, 24, 25]]).astype(int).T
    assert (picture[y, x].sum(1) < 0.85 * picture[y - 7, x].sum(1)).all()


@pytest.mark.parametrize(
    ("au", "landmark", "direction"),
    [(1, 21, -1), (2, 18, -1), (4, 21, 1), (5, 37, -1), (7, 41, -1), (10, 50, -1), (12, 48, -1),
     (15, 48, 1), (17, 57, -1), (25, 57, 1), (26, 8, 1), (43, 37, 1)],
)  # fmt: skip
def test_aus_move_their_landmarks_up_or_down(portrait, au, landmark, direction):
    assert direction * (portrait(au)[1] - portrait()[1])[landmark, 1] > 1


@pytest.mark.parametrize("au", AUS)
def test_the_lowest_intensity_changes_the_picture(portrait, au):
    change = np.abs(portrait(au, level=1.0)[0] - portrait()[0]).max(-1)
    assert (change > 0.04).sum() > 40
