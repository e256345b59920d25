"""The attention mesh's three custom operators, in standard ONNX.

Together they cut a patch of features around the lips or an eye, and put the points found there back.
Matrices are ``(1, 4, 4)`` and act on columns ``(x, y, z, 1)``.
"""

from typing import Any

import numpy as np

from au_pipeline.faces.conversion.graph import Graph, Value, integers


def landmarks_to_matrix(graph: Graph, landmarks: Value, settings: dict[str, Any]) -> str:
    """The map from a patch onto the enlarged box of some landmarks, turned so that two of them are level."""
    flat = graph.add("MatMul", graph.reshape(landmarks, -1, 3), np.eye(3, 2))
    left, right = (graph.add("Gather", flat, integers(settings[f"{side}_rotation_idx"])) for side in ("left", "right"))
    across = graph.add("LpNormalization", graph.add("Sub", right, left))
    down = graph.add("MatMul", across, np.array([[0.0, 1.0], [-1.0, 0.0]]))
    axes = graph.add("Transpose", graph.add("Concat", across, down, axis=0))

    levelled = graph.add("MatMul", graph.add("Gather", flat, integers(*settings["subset_idxs"])), axes)
    low, high = (graph.add(extreme, levelled, axes=[0]) for extreme in ("ReduceMin", "ReduceMax"))
    scale = np.array([settings["scale_x"], settings["scale_y"]])
    size = graph.add("Mul", graph.add("Sub", high, low), scale)
    corner = graph.add("Mul", graph.add("Sub", graph.add("Add", low, high), size), np.array(0.5))

    patch = np.array([settings["output_width"], settings["output_height"]], dtype=float)
    linear = graph.add("Mul", axes, graph.add("Div", size, patch))
    shift = graph.add("MatMul", axes, graph.reshape(corner, 2, 1))
    top = graph.add("Concat", linear, np.zeros((2, 1)), shift, axis=1)
    return graph.reshape(graph.add("Concat", top, np.eye(4)[2:], axis=0), 1, 4, 4)


def transform_landmarks(graph: Graph, points: Value, matrix: Value) -> str:
    """Apply a matrix to ``(1, n, 2)`` points."""
    homogeneous = graph.add("Add", graph.add("MatMul", points, np.eye(2, 4)), np.eye(4)[3])
    moved = graph.add("MatMul", homogeneous, graph.add("Transpose", matrix, perm=[0, 2, 1]))
    return graph.add("MatMul", moved, np.eye(4, 2))


def sample_patch(graph: Graph, features: Value, matrix: Value, features_side: int, patch_side: int) -> str:
    """Sample square, channel-first features where a matrix puts the centres of a patch's pixels."""
    centres = np.arange(patch_side) + 0.5
    points = transform_landmarks(graph, np.stack(np.meshgrid(centres, centres), -1).reshape(1, -1, 2), matrix)
    grid = graph.add("Sub", graph.add("Mul", points, np.array(2 / features_side)), np.array(1.0))
    grid = graph.reshape(grid, 1, patch_side, patch_side, 2)
    return graph.add("GridSample", features, grid, align_corners=0, padding_mode="zeros")
