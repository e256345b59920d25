"""Draw one picture of a person."""

import numpy as np

from au_pipeline.rendering.expression import au_offsets, lips_are_closed
from au_pipeline.rendering.geometry import rotation, smoothstep
from au_pipeline.rendering.head import average_head
from au_pipeline.rendering.landmarks import UPPER_LIDS
from au_pipeline.rendering.lighting import lit_colours
from au_pipeline.rendering.person import Person
from au_pipeline.rendering.rasteriser import draw_triangles, vertex_normals
from au_pipeline.rendering.staging import Light, Pose

_NECK = np.array([0, 6.7, 0.45], np.float32)
_FACE_CENTRE = np.array([0, 7.15, 1.2], np.float32)


def draw_frame(
    person: Person, weights: np.ndarray, pose: Pose, light: Light, background: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A picture like ``background`` (square, RGB, 0 to 1), and its ``(68, 2)`` landmarks in pixels.

    ``weights`` is one row of what :func:`~au_pipeline.rendering.expression.express` returns.
    """
    surface = person.surface
    vertices = surface.vertices.copy()
    relief = np.ones(person.texture.shape[:2], np.float32)
    for column in np.flatnonzero(weights):
        offsets, wrinkles = au_offsets()[column], person.wrinkles[column]
        vertices[: len(offsets)] += weights[column] * offsets
        relief[: len(wrinkles)] += weights[column] * wrinkles
    if lips_are_closed(vertices):  # the teeth would poke through pressed lips, or glint at their corners
        parts = average_head().parts
        vertices[np.flatnonzero(parts["upper_teeth"] | parts["lower_teeth"])] = _NECK
    gaze = rotation(pose.gaze_yaw, pose.gaze_pitch)
    for eyeball in person.eyeballs:
        centre = (vertices[eyeball].max(0) + vertices[eyeball].min(0)) / 2
        centre[2] = vertices[eyeball, 2].min()
        vertices[eyeball] = (vertices[eyeball] - centre) @ gaze.T + centre

    turn = rotation(pose.yaw, pose.pitch, pose.roll)
    colours = lit_colours(surface, vertex_normals(vertices, surface.triangles), turn, light)
    lid_height = _landmarks(person, vertices)[UPPER_LIDS, 1].mean()
    for eyeball in person.eyeballs:  # the upper lid's shadow
        colours[eyeball] *= 0.6 + 0.32 * smoothstep(lid_height - vertices[eyeball, 1:2], 0, 0.05)

    turned = (vertices - _NECK) @ turn.T + _NECK
    vertices += person.follows_head[:, None] * (turned - vertices)
    points = _project(vertices - (turn @ (_FACE_CENTRE - _NECK) + _NECK), pose, len(background))
    picture = draw_triangles(points, surface.triangles, colours, surface.texels, person.texture, relief, background)
    return picture, _landmarks(person, points)[:, :2]


def _landmarks(person: Person, points: np.ndarray) -> np.ndarray:
    return (points[person.landmark_vertices] * person.landmark_shares[..., None]).sum(1)


def _project(vertices: np.ndarray, pose: Pose, size: int) -> np.ndarray:
    x, y, z = vertices.T
    scale = size / pose.span * pose.distance / (pose.distance - z)
    middle = (size - 1) / 2
    return np.stack([middle + size * pose.right + scale * x, middle - size * pose.up - scale * y, -z], -1)
