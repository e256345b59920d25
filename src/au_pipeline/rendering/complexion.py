"""A person's colours, and the painting of skin, eyes, teeth and hair.

Colours are sRGB from 0 to 1. The texture multiplies the colours of the vertices.
"""

from dataclasses import dataclass

import numpy as np

from au_pipeline.rendering import atlas
from au_pipeline.rendering.anatomy import Anatomy
from au_pipeline.rendering.atlas import SKIN_X, SKIN_Y, TILE, TILE_X, TILE_Y
from au_pipeline.rendering.geometry import blend, smoothstep

_SKIN_TONES = np.array([(244, 210, 192), (226, 180, 150), (192, 140, 104), (140, 94, 66), (84, 56, 44)]) / 255
_HAIR_TONES = np.array([(200, 165, 110), (140, 85, 48), (78, 54, 38), (38, 30, 27), (24, 22, 22)]) / 255
_IRIS_TONES = np.array([(105, 140, 170), (105, 125, 90), (110, 72, 40), (62, 40, 26), (40, 28, 22)]) / 255


@dataclass(frozen=True)
class Palette:
    """The colours of one person."""

    skin: np.ndarray
    lips: np.ndarray
    hair: np.ndarray
    brows: np.ndarray
    iris: np.ndarray


def draw_palette(rng: np.random.Generator, anatomy: Anatomy) -> Palette:
    """Colours that loosely follow ancestry and age."""
    darkness = anatomy.ancestry @ (0.88, 0.28, 0.08) + rng.normal(0, 0.13)
    pigment = 1 - 0.75 * anatomy.ancestry[2]
    skin = _tone(_SKIN_TONES, darkness) * rng.normal(1, 0.015, 3)
    hair = _tone(_HAIR_TONES, pigment + rng.normal(0, 0.25))
    greying = np.clip(2 * anatomy.age - rng.uniform(0.8, 1.5), 0, 1)
    lipstick = not anatomy.male and rng.random() < 0.3
    redness = rng.uniform(1.3, 2) if lipstick else rng.uniform(0.7, 1.15)
    return Palette(
        skin=skin,
        lips=skin * (1 - redness * np.array([0.11, 0.31, 0.24])),
        hair=hair + greying * (0.7 - hair),
        brows=np.minimum(0.75 * hair + 0.15 * greying, 0.45 * skin),
        iris=_tone(_IRIS_TONES, pigment + rng.normal(0, 0.25)),
    )


def paint_texture(rng: np.random.Generator, anatomy: Anatomy, palette: Palette, brow: np.ndarray) -> np.ndarray:
    """The whole texture, with the brows drawn through the five points of ``brow`` and their mirror."""
    skin = _bare_skin(rng, anatomy.age)
    skin = blend(skin, palette.brows / palette.skin, _brows(rng, brow, anatomy.male))
    if anatomy.male and rng.random() < 0.55:
        skin = blend(skin, np.minimum(0.85 * palette.hair / palette.skin, 1.3), _beard(rng))
    hair = 1 + 0.16 * atlas.noise(rng, rng.choice([4, 8, 60]), 80, TILE) + 0.1 * atlas.noise(rng, 5, 14, TILE)
    return atlas.assemble(skin, eye=_eye(rng, palette.iris), teeth=_teeth(rng), hair=np.dstack([hair] * 3))


def _tone(tones: np.ndarray, position: float) -> np.ndarray:
    return np.array([np.interp(position, np.linspace(0, 1, len(tones)), channel) for channel in tones.T])


def _bare_skin(rng: np.random.Generator, age: float) -> np.ndarray:
    grain = atlas.noise(rng, 150, 150)
    shade = 1 + (0.008 + 0.012 * age) * (grain + atlas.noise(rng, 30, 30))
    shade -= rng.uniform(0, 0.25) * smoothstep(grain, rng.uniform(1.5, 3), 3.5)  # freckles and moles
    shade -= rng.uniform(0.02, 0.14) * atlas.spots(0.29, 7.29, 0.17, 0.11)
    flush = rng.uniform(0.02, 0.1) * (atlas.spots(0.42, 6.95, 0.2, 0.17) + atlas.spots(0, 6.93, 0.12, 0.1))
    flush += 0.01 * atlas.noise(rng, 14, 14)
    return np.dstack([shade, shade - flush, shade - 0.8 * flush])


def _brows(rng: np.random.Generator, brow: np.ndarray, male: bool) -> np.ndarray:
    thickness = rng.uniform(0.022, 0.04) if male else rng.uniform(0.014, 0.03)
    widths = thickness * np.interp(np.linspace(0, 1, 16), [0, 0.1, 0.6, 1], [0.6, 1, 0.9, 0.2])
    outlines = [atlas.stroke(atlas.curve(brow * (side, 1), 16), widths) for side in (-1, 1)]
    cover = atlas.fill(outlines, rng.uniform(1, 1.7)) * (1 + 0.2 * atlas.noise(rng, 130, 200))
    return np.clip(rng.uniform(0.7, 1) * cover, 0, 1)


def _beard(rng: np.random.Generator) -> np.ndarray:
    x = np.abs(SKIN_X)
    edge = np.interp(x, [0, 0.18, 0.32, 0.5, 0.72], [6.78, 6.78, 6.70, 6.78, 7.1]).astype(np.float32)
    cover = smoothstep(edge - SKIN_Y, -0.03, 0.06) * smoothstep(SKIN_Y, 6.02, 6.16) * smoothstep(x, 0.9, 0.8)
    cover *= smoothstep(np.hypot(x / 0.27, (SKIN_Y - 6.59) / 0.105), 0.9, 1.25)
    if rng.random() < 0.25:
        cover *= smoothstep(x, 0.38, 0.28)  # a goatee
    density = rng.uniform(0.12, 0.35) if rng.random() < 0.65 else rng.uniform(0.5, 0.75)
    return np.clip(density * cover * (1 + 0.25 * atlas.noise(rng, 150, 220)), 0, 1)


def _eye(rng: np.random.Generator, iris: np.ndarray) -> np.ndarray:
    radius, rim = np.hypot(TILE_X, TILE_Y), rng.uniform(0.39, 0.44)
    white = blend((0.9, 0.88, 0.85), (0.82, 0.66, 0.63), smoothstep(radius, 0.55, 1.05))
    fibres = (1 + 0.12 * atlas.noise(rng, 30, 30, TILE)) * (1 - 0.5 * smoothstep(radius, rim - 0.1, rim))
    eye = blend(white, iris * fibres[..., None], smoothstep(radius, rim + 0.03, rim - 0.02))
    eye = blend(eye, 0.04, smoothstep(radius, 0.19, 0.13))
    glint = np.hypot(TILE_X - rng.uniform(-0.18, 0.18), TILE_Y - 0.12)
    return blend(eye, 1.0, rng.uniform(0.3, 0.9) * smoothstep(glint, 0.09, 0.03))


def _teeth(rng: np.random.Generator) -> np.ndarray:
    """One row of teeth, with its biting edge at the bottom."""
    between = smoothstep(np.abs(np.sin(np.pi * TILE_X * rng.uniform(4, 4.6))), 0.4, 0)
    enamel = np.array([0.95, 0.92, rng.uniform(0.76, 0.88)]) * (1 - 0.3 * between[..., None])
    return blend(enamel, (0.72, 0.38, 0.38), smoothstep(TILE_Y + 0.25 * between, 0.1, 0.3))
