"""The detector's own box round a known face, for methods that must find the landmarks themselves."""

import math
from collections.abc import Iterator

import numpy as np

from au_pipeline.faces.detection import detect
from au_pipeline.faces.mesh import MeshFit
from au_pipeline.faces.region import FACE_TO_REGION, Region
from au_pipeline.faces.views import whole_view

_LEAST_SHARE_OF_VIEW = 0.25  # a smaller region has too few pixels in the whole view for a steady box
_CLOSE_VIEW = 2


def detector_box(picture: np.ndarray, mesh: np.ndarray) -> Region:
    """An upright square. The mesh says which face is meant, and gives away no more than a rough place.

    Where the detector sees no face there, as in some profiles, that rough place is the box.
    """
    meant = MeshFit(mesh, 1).region
    boxes = (found.region for view in _views(picture, meant) for found in detect(picture, view))
    box = next((box for box in boxes if meant.is_centred_on(box)), None) or _roughly(meant)
    return Region(box.x, box.y, box.side / FACE_TO_REGION)


def _views(picture: np.ndarray, meant: Region) -> Iterator[Region]:
    whole = whole_view(picture)
    if meant.side >= _LEAST_SHARE_OF_VIEW * whole.side:
        yield whole
    yield _roughly(Region(meant.x, meant.y, _CLOSE_VIEW * meant.side))


def _roughly(region: Region) -> Region:
    """The nearest square of a coarse grid of sizes and places."""
    side = 2 ** (round(2 * math.log2(region.side)) / 2)
    step = side / 8
    return Region(round(region.x / step) * step, round(region.y / step) * step, side)
