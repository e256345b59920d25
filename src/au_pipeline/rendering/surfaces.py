"""The surfaces that make up a figure: the head itself, eyeballs, hair and a shirt."""

from dataclasses import dataclass, fields
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from au_pipeline.rendering import atlas
from au_pipeline.rendering.anatomy import Anatomy
from au_pipeline.rendering.complexion import Palette
from au_pipeline.rendering.geometry import blend, grid_triangles, smoothstep
from au_pipeline.rendering.head import average_head
from au_pipeline.rendering.landmarks import landmarks_on

_SKULL_CENTRE = np.array([0, 7.5, 0.55])


@dataclass(frozen=True)
class Surface:
    """A mesh with a colour, a place in the texture and a gloss at each vertex."""

    vertices: np.ndarray
    colours: np.ndarray
    texels: np.ndarray
    gloss: np.ndarray
    triangles: np.ndarray


def join(surfaces: list[Surface]) -> Surface:
    """One surface with the vertices of all, in order."""
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces[:-1])])
    triangles = [surface.triangles + start for surface, start in zip(surfaces, starts, strict=True)]
    per_vertex = {
        field.name: np.concatenate([getattr(surface, field.name) for surface in surfaces], dtype=np.float32)
        for field in fields(Surface)
        if field.name != "triangles"
    }
    return Surface(**per_vertex, triangles=np.concatenate(triangles, dtype=np.int32))


def flesh(rng: np.random.Generator, anatomy: Anatomy, palette: Palette) -> Surface:
    """Skin, lips, lashes and the inside of the mouth."""
    head = average_head()
    x, y, z = head.vertices.T
    colours = blend(palette.skin, palette.lips, head.lips)
    colours *= 1 - 0.4 * (smoothstep(head.lips, 0, 0.3) * smoothstep(np.abs(y - 6.607), 0.022, 0.004))[:, None]
    colours = blend(colours, (0.5, 0.2, 0.2), head.mouth)
    colours = blend(colours, (0.07, 0.05, 0.05), _lashes() * rng.uniform(0.65, 0.8 if anatomy.male else 1))
    colours[head.parts["tongue"]] = (0.7, 0.33, 0.34)
    # Spread the sides of the head and the throat, which a frontal view would squeeze into a few texels.
    throat = 0.4 * np.maximum(1.25 - z, 0) * smoothstep(y, 6.5, 6.2)
    texels = atlas.skin_texels(np.stack([x * (1 + 0.6 * np.maximum(1 - z, 0)), y - throat], -1))
    for name, towards_gums in (("upper_teeth", 1), ("lower_teeth", -1)):
        row = head.parts[name]
        height = towards_gums * y[row]
        across = np.arctan2(x[row], z[row] - 1.05) / 1.8
        texels[row] = atlas.tile_texels("teeth", np.stack([across, (height - height.min()) / 0.125 - 1], -1))
        colours[row] = 1
    gloss = rng.uniform(0.025, 0.08) * (1 + 0.5 * head.lips) * (1 - _lashes())
    return Surface(anatomy.vertices, colours, texels, gloss, head.triangles)


def eyeball(anatomy: Anatomy, part: str) -> Surface:
    """The front of an eyeball. Its vertices lie symmetrically about its centre in x and y."""
    marker = anatomy.vertices[average_head().parts[part]]
    low, high = marker.min(0), marker.max(0)
    down, across = np.meshgrid(np.linspace(1.2, -1.2, 15), np.linspace(-1.6, 1.6, 15), indexing="ij")
    sphere = np.stack([np.cos(down) * np.sin(across), np.sin(down), np.cos(down) * np.cos(across)], -1)
    sphere = sphere.reshape(-1, 3)
    vertices = (low + high) / 2 + sphere * (high - low)[:2].mean() / 2 * 1.03
    return _plain(vertices, 1.0, atlas.tile_texels("eye", sphere[:, :2]), grid_triangles(15, 15))


def hair(rng: np.random.Generator, anatomy: Anatomy, palette: Palette) -> list[Surface]:
    """No hair, a cap of it, or a cap and a curtain that hangs behind the ears."""
    if anatomy.male and rng.random() < 0.05 + 0.2 * anatomy.age:
        return []
    x, y, z = (average_head().vertices - _SKULL_CENTRE).T
    angle = np.degrees(np.arctan2(x, z))
    front = rng.uniform(0.4, 0.55) + 0.2 * anatomy.male * anatomy.age
    temple = front + (rng.uniform(-0.05, 0.1) if anatomy.male else rng.uniform(-0.15, -0.03))
    line = np.interp(
        np.abs(angle),
        [0, 35, 55, 72, 84, 110, 130, 180],
        [front, temple, 0.15, -0.25, -0.08, -0.08, -0.6, -0.8],
    )
    above = y - line + 0.025 * np.sin(angle / rng.uniform(5, 15) + rng.uniform(0, 7))
    thickness = rng.uniform(0.02, 0.13) if anatomy.male else rng.uniform(0.07, 0.17)
    outwards = np.stack([x, y, z], -1) / np.sqrt(x * x + y * y + z * z)[:, None]
    lift = thickness * np.tanh(above / 0.2) * rng.normal(1, 0.1, len(x))
    texels = atlas.tile_texels("hair", np.stack([angle / 130, y], -1))
    surfaces = [_layer(anatomy.vertices + outwards * lift[:, None], above > 0, palette.hair, texels)]
    if rng.random() < (0.07 if anatomy.male else 0.7):
        half_width = anatomy.vertices[y > 0, 0].max() + thickness
        surfaces.append(_curtain(rng, half_width, palette.hair))
    return surfaces


def shirt(rng: np.random.Generator, anatomy: Anatomy) -> Surface:
    """A layer over the shoulders, with a round neck."""
    x, y, z = average_head().vertices.T
    below = rng.uniform(5.95, 6.1) - rng.uniform(0.3, 0.45) * np.maximum(z, 0) - y
    outwards = np.stack([0.5 * x, np.full_like(x, 0.7), z - 0.2], -1)
    vertices = anatomy.vertices + 0.06 * np.tanh(below / 0.1)[:, None] * outwards
    colour = rng.uniform(0.1, 0.75) * rng.uniform(0.55, 1.25, 3)
    return _layer(vertices, below > 0, colour, atlas.tile_texels("hair", np.stack([x, y - 5.5], -1) / 20))


@cache
def _lashes() -> np.ndarray:
    vertices = average_head().vertices
    lids = landmarks_on(vertices)[42:48]
    mirrored = np.column_stack([np.abs(vertices[:, 0]), vertices[:, 1:]])
    cover = np.zeros(len(vertices))
    for rim, reach, density in (([0, 1, 2, 3], 0.024, 1.0), ([0, 5, 4, 3], 0.014, 0.5)):
        near = np.linalg.norm(mirrored - lids.mean(0), axis=1) < 0.2
        distances = np.linalg.norm(mirrored[near, None] - atlas.curve(lids[rim], 30)[3:], axis=-1).min(1)
        cover[near] = np.maximum(cover[near], density * smoothstep(distances, reach, reach / 3))
    return cover


def _curtain(rng: np.random.Generator, half_width: float, colour: np.ndarray) -> Surface:
    down, around = np.meshgrid(np.linspace(0, 1, 10), np.linspace(-1, 1, 21), indexing="ij")
    spread = np.interp(down, [0, 0.2, 0.6, 1], [0.85, 1.04, rng.uniform(1.02, 1.15), rng.uniform(0.85, 1.15)])
    x = half_width * spread * np.sin(around * np.pi / 2) * rng.normal(1, 0.012, down.shape)
    y = 7.95 - down * rng.uniform(1.4, 2.4)
    z = 0.6 - 0.9 * np.cos(around * np.pi / 2)
    texels = atlas.tile_texels("hair", np.stack([x / 1.1, 1 - 2 * down], -1).reshape(-1, 2))
    shade = (0.5 + 0.5 * around**4).reshape(-1, 1)
    return _plain(np.stack([x, y, z], -1).reshape(-1, 3), colour * shade, texels, grid_triangles(10, 21))


def _layer(vertices: np.ndarray, covered: np.ndarray, colour: np.ndarray, texels: np.ndarray) -> Surface:
    """A copy of part of the skin. It shows where it has been lifted, so its edge can cross triangles."""
    skin = average_head().skin_triangles
    used, triangles = np.unique(skin[covered[skin].any(1)], return_inverse=True)
    return _plain(vertices[used], colour, texels[used], triangles.reshape(-1, 3))


def _plain(vertices: np.ndarray, colour: ArrayLike, texels: np.ndarray, triangles: np.ndarray) -> Surface:
    colours = np.broadcast_to(colour, vertices.shape)
    return Surface(vertices, colours, texels, np.full(len(vertices), 0.012), triangles)
