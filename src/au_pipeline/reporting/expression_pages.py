"""The pages of an expression classifier."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from au_pipeline.reporting import expression_tables, plots
from au_pipeline.reporting.templating import render
from au_pipeline.training.trained import Trained

_TILE_PIXELS = 128


@dataclass(frozen=True)
class TransferGrid:
    """Grey pictures in [0, 1]. ``painted[row, column]`` has the person of a face and the expression of a class."""

    faces: np.ndarray
    face_titles: list[str]
    expressions: np.ndarray
    classes: list[str]
    painted: np.ndarray
    rendered: bool


def expression_page(title: str, metrics: dict[str, Any], template: str = "expressions.html", **more: Any) -> str:
    return render(template, title=title, metrics=metrics, expressions=expression_tables, **more)


def transfer_pages(
    title: str, metrics: dict[str, Any], gans: dict[str, Trained], grid: TransferGrid
) -> tuple[str, str]:
    """The report, which has the grid only if all its faces are rendered, and the local page that always has it."""
    pictures = {"grid": grid, "tile": _tile}
    report = expression_page(title, metrics, "tgan_affc.html", curves_plot=plots.curves_plot({"GAN": gans}), **pictures)
    return report, render("transfer_faces.html", title=title, **pictures)


def _tile(picture: np.ndarray) -> bytes:
    side = max(_TILE_PIXELS, len(picture))
    shown = cv2.resize(np.rint(picture * 255).astype(np.uint8), (side, side), interpolation=cv2.INTER_CUBIC)
    return cv2.imencode(".jpg", shown)[1].tobytes()
