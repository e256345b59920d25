"""The tracks that are alive in a video: following, finding and confirming them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np

from au_pipeline.faces.detection import Detection, detect
from au_pipeline.faces.finding import (
    FIRM_LOG_ODDS,
    is_taken,
    may_hide_small_faces,
    search_closely,
    verified,
)
from au_pipeline.faces.mesh import MeshFit, fit_mesh, second_opinion
from au_pipeline.faces.region import Region
from au_pipeline.faces.views import tiles, whole_view
from au_pipeline.media.video import Frame

FRAMES_TO_CONFIRM = 3
_SECONDS_BETWEEN_TILINGS = 1.0
_SECONDS_TO_WATCH_A_PLACE = 2.0
_PLACE_TO_VIEW = 4
_SPARSE_SECONDS = 0.15  # after a longer wait, the last frame's region is only a hint


def detections_in(frame: Frame) -> list[Detection]:
    return list(detect(frame.picture, whole_view(frame.picture)))


@dataclass
class Track:
    """One face over consecutive frames. It gets a number when it is confirmed."""

    fit: MeshFit
    sure: bool
    length: int = 1
    number: int | None = None

    def follow(self, picture: np.ndarray, sparse: bool) -> bool:
        """Move on to the next frame, and say whether the face is still there."""
        region = fit_mesh(picture, self.fit.region).region if sparse else self.fit.region
        fit = fit_mesh(picture, region)
        self.length += 1
        trusted = self.sure or self.number is not None
        if is_there := fit.shows_face and (trusted or second_opinion(picture, region) >= FIRM_LOG_ODDS):
            self.fit = fit
        return is_there


class Tracker:
    """The live tracks, oldest first."""

    def __init__(self, small_faces: bool) -> None:
        self.tracks: list[Track] = []
        self._small_faces = small_faces
        self._numbers = count()
        self._frames_seen = 0
        self._last_time = self._tiled_at = -math.inf
        self._lost_small_faces: list[tuple[float, Region]] = []

    def advance(self, frame: Frame, detections: list[Detection] | None) -> None:
        sparse = frame.timestamp - self._last_time > _SPARSE_SECONDS
        earlier, self.tracks = self.tracks, []
        for track in earlier:
            if track.follow(frame.picture, sparse) and not is_taken(track.fit.region, self._regions()):
                self.tracks.append(track)
            elif track.number is not None and may_hide_small_faces(frame.picture, [track.fit.region]):
                self._lost_small_faces.append((frame.timestamp, track.fit.region))
        if detections is None and (sparse or self._misses_a_face(earlier)):
            detections = detections_in(frame)
        if detections is not None:
            self.tracks += [
                Track(found.fit, found.sure) for found in verified(frame.picture, detections, self._regions())
            ]
            closer = search_closely(frame.picture, self._close_views(frame), self._regions())
            self.tracks += [Track(found.fit, found.sure) for found in closer]
        self._frames_seen += 1
        self._last_time = frame.timestamp
        self._confirm(track for track in self.tracks if track.length == FRAMES_TO_CONFIRM)

    def finish(self) -> None:
        """Settle the tracks that the end cut short: keep the sure ones, and those that were always there."""
        self._confirm(track for track in self.tracks if track.sure or track.length == self._frames_seen)

    def _misses_a_face(self, earlier: list[Track]) -> bool:
        before, now = (sum(track.number is not None for track in tracks) for tracks in (earlier, self.tracks))
        return now == 0 or now < before

    def _close_views(self, frame: Frame) -> list[Region]:
        """The places where a small face was lost lately and, now and then, all tiles."""
        self._lost_small_faces = [
            (seconds, place)
            for seconds, place in self._lost_small_faces
            if abs(frame.timestamp - seconds) < _SECONDS_TO_WATCH_A_PLACE and not is_taken(place, self._regions())
        ]
        views = [Region(place.x, place.y, _PLACE_TO_VIEW * place.side) for _, place in self._lost_small_faces]
        is_wanted = self._small_faces or may_hide_small_faces(frame.picture, self._regions())
        if is_wanted and abs(frame.timestamp - self._tiled_at) >= _SECONDS_BETWEEN_TILINGS:
            self._tiled_at = frame.timestamp
            views += tiles(frame.picture)
        return views

    def _confirm(self, tracks: Iterable[Track]) -> None:
        for track in tracks:
            if track.number is None:
                track.number = next(self._numbers)

    def _regions(self) -> list[Region]:
        return [track.fit.region for track in self.tracks]
