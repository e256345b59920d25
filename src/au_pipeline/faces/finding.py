"""Faces in one picture, with no help from earlier frames."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from au_pipeline.faces.detection import Detection, detect
from au_pipeline.faces.face import Face
from au_pipeline.faces.mesh import MeshFit, fit_mesh, second_opinion
from au_pipeline.faces.region import Region
from au_pipeline.faces.views import tiles, whole_view

# A face printed on a shirt hovers below this second opinion; real ones are mostly above 10.
FIRM_LOG_ODDS = 4

_SURE_SCORE = 0.75
# The detectors miss a face that fills the picture, until there is room around it.
_PADDED_SCALES = (1.3, 2.5)
_PROFILE_SCALES = (1.3, 1.7)
_SMALL_REGION = 0.12  # of the longer side: a face this small is near what the whole view can show


@dataclass(frozen=True)
class Sighting:
    """A newly found face. It is ``sure`` if the detector's score needed no second opinion."""

    fit: MeshFit
    sure: bool


def find_faces(picture: np.ndarray, small_faces: bool = False) -> list[Face]:
    """The faces of a still RGB picture, numbered from the largest.

    A large picture is also searched in tiles if it shows no face or a small one, or with ``small_faces``.
    """
    sightings = search(picture)
    for scale in _PADDED_SCALES:
        sightings = sightings or search(picture, view_scale=scale)
    known = [sighting.fit.region for sighting in sightings]
    if small_faces or may_hide_small_faces(picture, known):
        sightings += search_closely(picture, tiles(picture), known)
    for scale in _PROFILE_SCALES:
        sightings = sightings or _search_for_profiles(picture, scale)
    return [sighting.fit.as_face(track) for track, sighting in enumerate(_largest_first(sightings))]


def search(picture: np.ndarray, known: Sequence[Region] = (), view_scale: float = 1) -> list[Sighting]:
    """Faces other than the known ones, the largest first."""
    return verified(picture, detect(picture, whole_view(picture, view_scale)), known)


def search_closely(picture: np.ndarray, views: Iterable[Region], known: Sequence[Region]) -> list[Sighting]:
    """Further faces in parts of the picture. So many views give many false alarms, so each needs a firm opinion."""
    detections = (detection for view in views for detection in detect(picture, view, ["full_range"]))
    return verified(picture, detections, known, firm=True)


def may_hide_small_faces(picture: np.ndarray, known: Sequence[Region]) -> bool:
    return min((region.side for region in known), default=0) < _SMALL_REGION * max(picture.shape[:2])


def is_taken(region: Region, taken: Sequence[Region]) -> bool:
    """Whether a region shows the same face as one of the others."""
    return any(other.is_centred_on(region) for other in taken)


def _search_for_profiles(picture: np.ndarray, scale: float) -> list[Sighting]:
    """The detectors miss different faces in the mirror, and their eye line is no guide to a profile's roll."""
    detections = [
        replace(found, region=Region(picture.shape[1] - 1 - found.region.x, found.region.y, found.region.side))
        for found in detect(cv2.flip(picture, 1), whole_view(picture, scale))
    ]
    return verified(picture, detections, ())


def verified(
    picture: np.ndarray, detections: Iterable[Detection], known: Sequence[Region], firm: bool = False
) -> list[Sighting]:
    """The detections that the meshes bear out and that are not known, the largest first."""
    taken, sightings = list(known), []
    for detection in detections:
        if is_taken(detection.region, taken):
            continue
        region = fit_mesh(picture, detection.region).region
        fit = fit_mesh(picture, region)
        if not fit.shows_face or is_taken(fit.region, taken):
            continue
        sure = detection.score >= _SURE_SCORE and not firm
        if sure or second_opinion(picture, region) >= (FIRM_LOG_ODDS if firm else 0):
            sightings.append(Sighting(fit, sure))
            taken.append(fit.region)
    return _largest_first(sightings)


def _largest_first(sightings: list[Sighting]) -> list[Sighting]:
    return sorted(sightings, key=lambda sighting: -sighting.fit.as_face(0).size)
