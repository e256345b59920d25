"""Faces in one picture, with no help from earlier frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from au_pipeline.faces.detection import detect
from au_pipeline.faces.face import Face
from au_pipeline.faces.mesh import MeshFit, fit_mesh, second_opinion
from au_pipeline.faces.region import Region

_SURE_SCORE = 0.75
# The detectors miss a face that fills the picture, until there is room around it.
_VIEW_SCALES = (1, 1.3, 2.5)


@dataclass(frozen=True)
class Sighting:
    """A newly found face. It is ``sure`` if the detector's score needed no second opinion."""

    fit: MeshFit
    sure: bool


def find_faces(picture: np.ndarray) -> list[Face]:
    """The faces of a still RGB picture, numbered from the largest."""
    for view_scale in _VIEW_SCALES:
        if sightings := search(picture, view_scale=view_scale):
            return [sighting.fit.as_face(track) for track, sighting in enumerate(sightings)]
    return []


def search(picture: np.ndarray, known: Sequence[Region] = (), view_scale: float = 1) -> list[Sighting]:
    """Faces other than the known ones, the largest first."""
    height, width = picture.shape[:2]
    view = Region((width - 1) / 2, (height - 1) / 2, view_scale * max(height, width))
    taken, sightings = list(known), []
    for detection in detect(picture, view):
        if is_taken(detection.region, taken):
            continue
        region = fit_mesh(picture, detection.region).region
        fit = fit_mesh(picture, region)
        if not fit.shows_face or is_taken(fit.region, taken):
            continue
        sure = detection.score >= _SURE_SCORE
        if sure or second_opinion(picture, region) >= 0:
            sightings.append(Sighting(fit, sure))
            taken.append(fit.region)
    return sorted(sightings, key=lambda sighting: -sighting.fit.as_face(0).size)


def is_taken(region: Region, taken: Sequence[Region]) -> bool:
    """Whether a region shows the same face as one of the others."""
    return any(other.is_centred_on(region) for other in taken)
