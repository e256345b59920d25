"""Stills of rendered people, with a wider range of poses and resting faces than the demo's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from au_pipeline.ensembles.open_model.examples.actions import draw_action, draw_offsets, side_shares
from au_pipeline.ensembles.open_model.examples.targets import Action, Still, targets_of
from au_pipeline.faces.region import Region
from au_pipeline.rendering import atlas
from au_pipeline.rendering.expression import au_offsets, express
from au_pipeline.rendering.frame import draw_frame
from au_pipeline.rendering.head import average_head
from au_pipeline.rendering.person import Person
from au_pipeline.rendering.staging import Pose, draw_background, draw_lights
from au_pipeline.rendering.timeline import AUS, COLUMN
from au_pipeline.rendering.video import cast

_SIZE = 192
# Real faces at rest differ in these as a slight action would: the spread of each AU's weight.
_RESTING = {1: 0.1, 2: 0.12, 4: 0.1, 5: 0.15, 7: 0.15, 12: 0.05, 15: 0.08, 43: 0.08}


def rendered_stills(rng: np.random.Generator, count: int) -> Iterator[Still]:
    """Pictures of one new person."""
    anatomy, person = cast(rng)
    background, offsets = draw_background(rng, _SIZE), draw_offsets(rng)
    resting = rng.normal(0, [_RESTING.get(au, 0) for au in AUS]).astype(np.float32)
    resting_offsets = np.einsum("a,avk->vk", resting, au_offsets())
    for _ in range(count):
        action = draw_action(rng)
        (weights,), (shown,) = express(anatomy.vertices, action.levels[None])
        levels = action.levels.copy()
        levels[COLUMN[25]] = shown[COLUMN[25]]
        posed = _with_own_movements(rng, person, action, weights, offsets, resting_offsets)
        picture, points = draw_frame(posed, weights, _draw_pose(rng), draw_lights(rng, 1)[0], background)
        corners = np.stack([points.min(axis=0), points.max(axis=0)])
        corners[0, 1] -= 0.2 * np.ptp(points[:, 1])  # the mesh takes in the forehead
        targets = targets_of(replace(action, levels=levels), np.zeros(len(AUS)))
        yield (255 * picture).clip(0, 255).astype(np.uint8), Region.around_face(corners, points[[36, 45]]), targets


def _with_own_movements(
    rng: np.random.Generator,
    person: Person,
    action: Action,
    weights: np.ndarray,
    offsets: np.ndarray,
    resting_offsets: np.ndarray,
) -> Person:
    """The renderer adds the plain face units, so the person's vertices take the difference from those."""
    acting = np.flatnonzero(weights)
    shares = side_shares(action, average_head().vertices[:, 0])[acting, :, None]
    differences = shares * offsets[acting] - au_offsets()[acting]
    vertices = person.surface.vertices.copy()
    vertices[: len(resting_offsets)] += resting_offsets + np.einsum("a,avk->vk", weights[acting], differences)
    wrinkles = person.wrinkles * (side_shares(action, atlas.SKIN_X) * np.float32(rng.uniform(0.2, 1.2)))
    return replace(person, surface=replace(person.surface, vertices=vertices), wrinkles=wrinkles)


def _draw_pose(rng: np.random.Generator) -> Pose:
    yaw, pitch, roll, gaze_yaw, gaze_pitch = (rng.normal(size=5).clip(-2.3, 2.3) * (16, 9, 5, 9, 4)).tolist()
    return Pose(yaw, pitch, roll, gaze_yaw - 0.4 * yaw, gaze_pitch - 0.25 * pitch, distance=rng.uniform(5, 14))
