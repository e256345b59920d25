import numpy as np
import pytest

from au_pipeline.rendering.geometry import grid_triangles, rotation
from au_pipeline.rendering.rasteriser import draw_triangles, rasterise, vertex_normals

SQUARE = grid_triangles(2, 2)


def square(low, high, depth):
    return np.array([(x, y, depth) for y in (low, high) for x in (low, high)], np.float32)


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_square_hides_the_farther_in_either_order(order):
    points = np.vstack([square(-5, 20, depth=2), square(1.5, 4.5, depth=1)])
    _, depths = rasterise(points, np.vstack([SQUARE, SQUARE + 4][::order]), 8)
    expected = np.full((8, 8), 2)
    expected[2:5, 2:5] = 1
    assert np.array_equal(depths, expected)


def test_triangles_that_face_away_are_left_out():
    nearest, _ = rasterise(square(0, 7, depth=1), SQUARE[:, ::-1].copy(), 8)
    assert (nearest == -1).all()


def test_an_edge_through_a_pixels_centre_covers_half_of_it():
    colours, texels = np.full((4, 3), 0.8, np.float32), np.zeros((4, 2), np.float32)
    texture, relief = np.array([[[1, 0.5, 0]]], np.float32), np.full((1, 1), 0.5, np.float32)
    black = np.zeros((6, 6, 3), np.float32)
    picture = draw_triangles(square(1, 4, depth=1), SQUARE, colours, texels, texture, relief, black)
    cover = np.array([0, 0.5, 1, 1, 0.5, 0])
    assert picture == pytest.approx(np.outer(cover, cover)[..., None] * (0.4, 0.2, 0), abs=1e-5)


def test_a_square_that_faces_the_viewer_has_normals_along_z():
    upright = square(0, 1, depth=0) * np.array([1, -1, 1], np.float32)
    assert vertex_normals(upright, SQUARE) == pytest.approx(np.tile([0, 0, 1], (4, 1)))


def test_positive_angles_turn_right_up_and_clockwise():
    nose, crown = (0, 0, 1), (0, 1, 0)
    assert rotation(90, 0) @ nose == pytest.approx([1, 0, 0], abs=1e-6)
    assert rotation(0, 90) @ nose == pytest.approx([0, 1, 0], abs=1e-6)
    assert rotation(0, 0, 90) @ crown == pytest.approx([1, 0, 0], abs=1e-6)
