"""One made-up person, ready to be drawn with any expression."""

from dataclasses import dataclass

import numpy as np

from au_pipeline.rendering import surfaces
from au_pipeline.rendering.anatomy import Anatomy
from au_pipeline.rendering.complexion import draw_palette, paint_texture
from au_pipeline.rendering.geometry import smoothstep, surface_weights
from au_pipeline.rendering.head import average_head
from au_pipeline.rendering.landmarks import BROW, average_landmarks, landmark_weights
from au_pipeline.rendering.wrinkles import draw_wrinkles


@dataclass(frozen=True)
class Person:
    """A figure at rest. Its vertices begin with those of the average head."""

    surface: surfaces.Surface
    eyeballs: tuple[slice, slice]
    follows_head: np.ndarray  # per vertex: 1 on the head, 0 on the shoulders
    texture: np.ndarray
    wrinkles: np.ndarray  # a map for each AU
    landmark_vertices: np.ndarray  # (68, 3)
    landmark_shares: np.ndarray  # (68, 3)


def draw_person(rng: np.random.Generator, anatomy: Anatomy) -> Person:
    """Give a head its colours, brows, wrinkles, hair and clothes."""
    head = average_head()
    palette = draw_palette(rng, anatomy)
    brow = _draw_brow(rng)
    texture = paint_texture(rng, anatomy, palette, brow)
    wrinkles, lasting = draw_wrinkles(rng, anatomy.age)
    texture[: len(lasting)] *= 1 + lasting[..., None]

    flesh = surfaces.flesh(rng, anatomy, palette)
    eyes = [surfaces.eyeball(anatomy, part) for part in ("right_eye", "left_eye")]
    surface = surfaces.join([flesh, *eyes, *surfaces.hair(rng, anatomy, palette), surfaces.shirt(rng, anatomy)])
    first, count = len(flesh.vertices), len(eyes[0].vertices)
    _, y, z = surface.vertices.T

    weights = landmark_weights().copy()
    weights[17:27] = surface_weights(np.vstack([brow[::-1] * (-1, 1), brow]), head.vertices, head.skin_triangles)
    corners = np.argpartition(-weights, 3)[:, :3]
    return Person(
        surface=surface,
        eyeballs=(slice(first, first + count), slice(first + count, first + 2 * count)),
        follows_head=smoothstep(y + 0.5 * z, 6.1, 6.7),
        texture=texture,
        wrinkles=wrinkles,
        landmark_vertices=corners,
        landmark_shares=np.take_along_axis(weights, corners, 1),
    )


def _draw_brow(rng: np.random.Generator) -> np.ndarray:
    brow = average_landmarks()[BROW]
    along = np.linspace(-1, 1, len(brow))
    brow[:, 0] += rng.uniform(-0.02, 0.025) * (1 - along) / 2
    brow[:, 1] += rng.uniform(-0.018, 0.008) + rng.uniform(-0.01, 0.012) * along
    brow[:, 1] += rng.uniform(-0.008, 0.018) * along**2
    return brow
