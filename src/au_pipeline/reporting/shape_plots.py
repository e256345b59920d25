"""Plots of landmarks and of the RBM, as PNG bytes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from au_pipeline.evaluation.landmarks import ERROR
from au_pipeline.facs import au_title
from au_pipeline.reporting.outline import CLOSED_LINES, OPEN_LINES
from au_pipeline.reporting.plots import as_png
from au_pipeline.reporting.shape_examples import Constraint, FittedFaces

_SHAPES_A_ROW = 5
_FACES_A_ROW = 4


def error_plot(named_scores: dict[str, dict[str, Any]], rendered: bool) -> bytes:
    """The error after each stage, and the last stage's cumulative curve."""
    figure = Figure((9.5, 3.6), layout="constrained")
    by_stage, cumulative = figure.subplots(1, 2)
    for place, (name, scores) in enumerate(named_scores.items()):
        style = {"label": name, "linestyle": ["-", "--", ":"][place // 2 % 3]}  # equal rows would hide each other
        by_stage.plot([stage[ERROR] for stage in scores["per_stage"]], marker="o", **style)
        cumulative.plot(scores["cumulative"]["error"], scores["cumulative"]["share"], **style)
    error = "error over pupil distance" + ", rendered faces" * rendered
    stages = range(len(scores["per_stage"]))
    by_stage.set(xlabel="stage", ylabel=error, ylim=0, xticks=stages, xticklabels=["start", *stages[1:]])
    cumulative.set(xlabel=error, ylabel="frames with no more error", xlim=0, ylim=(0, 1.01))
    for axis in (by_stage.yaxis, cumulative.xaxis, cumulative.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if len(named_scores) > 1:
        cumulative.legend(frameon=False, loc="lower right")
    return as_png(figure)


def au_shapes_plot(constraint: Constraint) -> bytes:
    figure, grid = _grid(len(constraint.aus), _SHAPES_A_ROW, 2.1)
    for axes, au, shape in zip(grid, constraint.aus, constraint.au_shapes, strict=False):
        _draw_shape(axes, constraint.points, constraint.mean, color="#c2410c", linestyle="--")
        _draw_shape(axes, constraint.points, shape, color="#1c5a96")
        axes.set_title(au_title(au), fontsize=8)
        axes.set_aspect("equal")
    grid[0].invert_yaxis()
    return as_png(figure)


def co_occurrence_plot(constraint: Constraint) -> bytes:
    figure = Figure((10, 4.7), layout="constrained")
    states = {"In the training labels": constraint.labels, "In states drawn from the RBM": constraint.dreamt}
    for axes, (title, aus) in zip(figure.subplots(1, 2), states.items(), strict=True):
        correlation = pd.DataFrame(aus).corr().mask(np.eye(len(constraint.aus), dtype=bool))
        image = axes.imshow(correlation, cmap="RdBu_r", vmin=-1, vmax=1)
        axes.set_title(title)
        axes.set_xticks(range(len(constraint.aus)), constraint.aus, rotation=90, fontsize=8)
        axes.set_yticks(range(len(constraint.aus)), constraint.aus, fontsize=8)
    figure.colorbar(image, ax=figure.axes, label="correlation", shrink=0.8)
    return as_png(figure)


def faces_plot(faces: FittedFaces) -> bytes:
    figure, grid = _grid(len(faces.crops), _FACES_A_ROW, 2.4)
    for axes, crop, start, fitted, truth in zip(
        grid, faces.crops, faces.start, faces.fitted, faces.truth, strict=False
    ):
        axes.imshow(crop, interpolation="bilinear")
        _draw_shape(axes, faces.points, start, color="white", alpha=0.5, marker="")
        axes.plot(*truth.T, "+", color="#f43f5e", ms=4, mew=0.8)
        _draw_shape(axes, faces.points, fitted, color="#4ade80")
    return as_png(figure)


def _grid(count: int, columns: int, inches: float) -> tuple[Figure, np.ndarray]:
    rows = -(-count // columns)
    figure = Figure((inches * columns, inches * rows), layout="constrained")
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for axes in grid:
        axes.set_axis_off()
    return figure, grid


def _draw_shape(axes: Axes, points: list[int], shape: np.ndarray, **style: Any) -> None:
    """Join the points of each brow, eye and lip."""
    style = {"marker": ".", "ms": 2.5, "lw": 0.8, **style}
    for line in OPEN_LINES + CLOSED_LINES:
        places = [points.index(point) for point in line if point in points]
        places += places[:1] if line in CLOSED_LINES else []
        axes.plot(*shape[places].T, **style)
