"""Light at each vertex, with soft shadows taken from the average head."""

from functools import cache

import numpy as np

from au_pipeline.rendering.geometry import rotation, smoothstep
from au_pipeline.rendering.head import average_head, face_unit
from au_pipeline.rendering.rasteriser import rasterise, vertex_normals
from au_pipeline.rendering.staging import Light
from au_pipeline.rendering.surfaces import Surface

_GAMMA = 2  # near enough to sRGB's, and a square root is cheap
_SHADOW_MAP_SIDE = 320


def lit_colours(surface: Surface, normals: np.ndarray, head_turn: np.ndarray, light: Light) -> np.ndarray:
    """The sRGB colour of each vertex. ``normals`` are those of the unturned head."""
    towards_lamp = rotation(light.yaw, light.pitch)[:, 2] @ head_turn
    towards_camera = head_turn[2]
    halfway = (towards_lamp + towards_camera) / np.linalg.norm(towards_lamp + towards_camera)

    directions, visible, openness = _shadows()
    nearness = np.exp(14 * (directions @ towards_lamp - 1))
    lamp = np.full(len(normals), light.lamp, np.float32)
    lamp[: len(openness)] *= nearness / nearness.sum() @ visible
    ambient = light.ambient * (0.7 + 0.3 * normals @ towards_camera + 0.15 * normals[:, 1])
    ambient[: len(openness)] *= openness

    diffuse = ambient + lamp * np.maximum(0.9 * normals @ towards_lamp + 0.1, 0)
    shine = lamp * surface.gloss * np.exp(22 * (normals @ halfway - 1))
    linear = surface.colours**_GAMMA * diffuse[:, None] + shine[:, None]
    return (linear * np.array(light.tint, np.float32)) ** (1 / _GAMMA)


@cache
def _shadows() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Directions, whether each vertex is seen from each, and the share of its sky that a vertex sees."""
    head = average_head()
    # With the mouth ajar and the lids lowered, all that an AU can uncover gets some light.
    opening = 0.3 * face_unit("jawOpen") + face_unit("mouthUpperUp") + face_unit("mouthLowerDown")
    vertices = head.vertices + opening + 0.6 * face_unit("eyeBlink") - np.array([0, 7, 0.6], np.float32)
    normals = vertex_normals(vertices, head.triangles)
    turns = [rotation(yaw, pitch) for yaw in range(-90, 91, 18) for pitch in range(-45, 61, 21)]
    visible = np.stack([_seen(vertices @ turn, (vertices + 0.015 * normals) @ turn) for turn in turns])
    directions = np.stack([turn[:, 2] for turn in turns])
    facing = np.maximum(directions @ normals.T, 0) + 1e-3
    openness = 0.06 + 0.94 * (visible * facing).sum(0) / facing.sum(0)
    # The teeth have too few vertices to catch the light that passes the lips, so they dim with depth.
    for name, brightness in (("upper_teeth", 0.85), ("lower_teeth", 0.5)):
        row = head.parts[name]
        openness[row] = visible[:, row] = brightness * smoothstep(head.vertices[row, 2], 1.1, 1.48) ** 2
    return directions, visible, openness


def _seen(vertices: np.ndarray, probes: np.ndarray) -> np.ndarray:
    scale = np.array([_SHADOW_MAP_SIDE / 3.2, -_SHADOW_MAP_SIDE / 3.2, -1], np.float32)
    centre = np.array([_SHADOW_MAP_SIDE / 2, _SHADOW_MAP_SIDE / 2, 0], np.float32)
    _, depths = rasterise(vertices * scale + centre, average_head().triangles, _SHADOW_MAP_SIDE)
    probes = probes * scale + centre
    x, y = np.clip(np.rint(probes[:, :2]), 0, _SHADOW_MAP_SIDE - 1).astype(int).T
    return (probes[:, 2] < depths[y, x] + 0.01).astype(np.float32)
