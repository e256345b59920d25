"""A z-buffered, textured triangle rasteriser. The centre of the top-left pixel is (0, 0)."""

import math

import numpy as np
from numba import njit


@njit(cache=True, fastmath=True)
def rasterise(points: np.ndarray, triangles: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The nearest triangle at each pixel (-1 for none) and its depth.

    ``points`` are x, y and depth, which grows away from the viewer. Triangles whose corners run
    clockwise in the picture face away, and are left out.
    """
    nearest = np.full((size, size), -1, np.int32)
    depths = np.full((size, size), 1e9, np.float32)
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        ax, ay, az = points[a, 0], points[a, 1], points[a, 2]
        bx, by, bz = points[b, 0] - ax, points[b, 1] - ay, points[b, 2] - az
        cx, cy, cz = points[c, 0] - ax, points[c, 1] - ay, points[c, 2] - az
        area = bx * cy - by * cx
        if area > -1e-6:
            continue
        left = max(math.ceil(ax + min(0, bx, cx)), 0)
        right = min(math.floor(ax + max(0, bx, cx)), size - 1)
        top = max(math.ceil(ay + min(0, by, cy)), 0)
        bottom = min(math.floor(ay + max(0, by, cy)), size - 1)
        bx, by, cx, cy = bx / area, by / area, cx / area, cy / area
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                of_b = (x - ax) * cy - (y - ay) * cx
                of_c = (y - ay) * bx - (x - ax) * by
                if min(of_b, of_c, 1 - of_b - of_c) >= -1e-5:
                    depth = az + of_b * bz + of_c * cz
                    if depth < depths[y, x]:
                        depths[y, x] = depth
                        nearest[y, x] = triangle
    return nearest, depths


def draw_triangles(
    points: np.ndarray,
    triangles: np.ndarray,
    colours: np.ndarray,
    texels: np.ndarray,
    texture: np.ndarray,
    relief: np.ndarray,
    background: np.ndarray,
) -> np.ndarray:
    """Draw over a square background, with four samples a pixel.

    A sample is the product of the vertices' ``colours``, the RGB ``texture`` and the grey ``relief``;
    ``texels`` are each vertex's x and y in the last two.
    """
    fine = points * np.float32(2) + np.float32(0.5)
    nearest, _ = rasterise(fine, triangles, 2 * len(background))
    planes = _attribute_planes(fine, triangles, np.hstack([colours, texels], dtype=np.float32))
    return _shade(nearest, planes, texture, relief, background)


@njit(cache=True, fastmath=True)
def _attribute_planes(points: np.ndarray, triangles: np.ndarray, attributes: np.ndarray) -> np.ndarray:
    """Per triangle and attribute: the slopes along x and y, and the value at the origin."""
    planes = np.empty((len(triangles), attributes.shape[1], 3), np.float32)
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        bx, by = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
        cx, cy = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1]
        area = bx * cy - by * cx
        if area >= 0:
            continue
        for k in range(attributes.shape[1]):
            to_b, to_c = attributes[b, k] - attributes[a, k], attributes[c, k] - attributes[a, k]
            along_x, along_y = (to_b * cy - to_c * by) / area, (to_c * bx - to_b * cx) / area
            planes[triangle, k, 0] = along_x
            planes[triangle, k, 1] = along_y
            planes[triangle, k, 2] = attributes[a, k] - along_x * points[a, 0] - along_y * points[a, 1]
    return planes


@njit(cache=True, fastmath=True, inline="always")
def _attribute(planes: np.ndarray, triangle: int, k: int, x: np.float32, y: np.float32) -> float:
    return planes[triangle, k, 0] * x + planes[triangle, k, 1] * y + planes[triangle, k, 2]


@njit(cache=True, fastmath=True)
def _shade(
    nearest: np.ndarray, planes: np.ndarray, texture: np.ndarray, relief: np.ndarray, background: np.ndarray
) -> np.ndarray:
    picture = np.zeros_like(background)
    height, width = relief.shape
    quarter = np.float32(0.25)
    for row in range(len(nearest)):
        for column in range(len(nearest)):
            triangle = nearest[row, column]
            if triangle < 0:
                for k in range(3):
                    picture[row >> 1, column >> 1, k] += quarter * background[row >> 1, column >> 1, k]
                continue
            x, y = np.float32(column), np.float32(row)
            u = min(max(int(_attribute(planes, triangle, 3, x, y)), 0), width - 1)
            v = min(max(int(_attribute(planes, triangle, 4, x, y)), 0), height - 1)
            share = quarter * relief[v, u]
            for k in range(3):
                colour = _attribute(planes, triangle, k, x, y) * texture[v, u, k]
                picture[row >> 1, column >> 1, k] += share * colour
    return picture


@njit(cache=True, fastmath=True)
def vertex_normals(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Unit normals, each the mean of its triangles' by area."""
    normals = np.zeros_like(vertices)
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        for k, i, j in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            cross = (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            cross -= (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            normals[a, k] += cross
            normals[b, k] += cross
            normals[c, k] += cross
    for vertex in range(len(normals)):
        length = math.sqrt(normals[vertex, 0] ** 2 + normals[vertex, 1] ** 2 + normals[vertex, 2] ** 2)
        for k in range(3):
            normals[vertex, k] /= length + 1e-12
    return normals
