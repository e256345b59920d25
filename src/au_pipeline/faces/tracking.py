"""Following faces through a file. Corpus preparation and prediction both start here."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from au_pipeline.faces.detection import Detection, detect
from au_pipeline.faces.face import Face
from au_pipeline.faces.finding import (
    FIRM_LOG_ODDS,
    find_faces,
    is_taken,
    may_hide_small_faces,
    search_closely,
    verified,
)
from au_pipeline.faces.identities import Identities
from au_pipeline.faces.mesh import MeshFit, fit_mesh, second_opinion
from au_pipeline.faces.region import Region
from au_pipeline.faces.views import tiles, whole_view
from au_pipeline.media.frames import read_frames
from au_pipeline.media.kinds import is_picture
from au_pipeline.media.video import Frame

_FRAMES_BETWEEN_SEARCHES = 10
_FRAMES_TO_CONFIRM = 3
_SECONDS_BETWEEN_TILINGS = 1.0
_SECONDS_TO_WATCH_A_PLACE = 2.0
_PLACE_TO_VIEW = 4
_SPARSE_SECONDS = 0.15  # after a longer wait, the last frame's region is only a hint


def track_faces(path: str | Path) -> Iterator[tuple[Frame, list[Face]]]:
    """Every frame of a video, or the one frame of a picture, with its faces in the order of their tracks."""
    frames = read_frames(path)
    return find_in_stills(frames) if is_picture(path) else track_frames(frames)


def find_in_stills(frames: Iterable[Frame], small_faces: bool = False) -> Iterator[tuple[Frame, list[Face]]]:
    """Unrelated frames with their faces."""
    return ((frame, find_faces(frame.picture, small_faces)) for frame in frames)


def track_frames(frames: Iterable[Frame], small_faces: bool = False) -> Iterator[tuple[Frame, list[Face]]]:
    """Successive frames with their faces, each under its person's number."""
    return follow_faces(with_routine_searches(frames), small_faces)


def with_routine_searches(frames: Iterable[Frame]) -> Iterator[tuple[Frame, list[Detection] | None]]:
    """Frames, every tenth with its detections. They depend on no track, so another thread may run this."""
    for number, frame in enumerate(frames):
        yield frame, None if number % _FRAMES_BETWEEN_SEARCHES else _detections(frame)


def follow_faces(
    searched: Iterable[tuple[Frame, list[Detection] | None]], small_faces: bool
) -> Iterator[tuple[Frame, list[Face]]]:
    """The second half of :func:`track_frames`.

    Results lag two frames behind, so that a new track, once confirmed, is reported from its first frame.
    """
    tracker, identities = _Tracker(small_faces), Identities()
    waiting: deque[tuple[Frame, list[tuple[_Track, MeshFit]]]] = deque()

    def release() -> tuple[Frame, list[Face]]:
        frame, seen = waiting.popleft()
        fits = {track.number: fit for track, fit in seen if track.number is not None}
        people = identities.assign(frame.picture, frame.timestamp, fits)
        return frame, sorted((fit.as_face(people[track]) for track, fit in fits.items()), key=lambda face: face.track)

    for frame, detections in searched:
        tracker.advance(frame, detections)
        waiting.append((frame, [(track, track.fit) for track in tracker.tracks]))
        if len(waiting) == _FRAMES_TO_CONFIRM:
            yield release()
    tracker.finish()
    while waiting:
        yield release()


def _detections(frame: Frame) -> list[Detection]:
    return list(detect(frame.picture, whole_view(frame.picture)))


@dataclass
class _Track:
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


class _Tracker:
    """The live tracks, oldest first."""

    def __init__(self, small_faces: bool) -> None:
        self.tracks: list[_Track] = []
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
            detections = _detections(frame)
        if detections is not None:
            self.tracks += [
                _Track(found.fit, found.sure) for found in verified(frame.picture, detections, self._regions())
            ]
            closer = search_closely(frame.picture, self._close_views(frame), self._regions())
            self.tracks += [_Track(found.fit, found.sure) for found in closer]
        self._frames_seen += 1
        self._last_time = frame.timestamp
        self._confirm(track for track in self.tracks if track.length == _FRAMES_TO_CONFIRM)

    def finish(self) -> None:
        """Settle the tracks that the end cut short: keep the sure ones, and those that were always there."""
        self._confirm(track for track in self.tracks if track.sure or track.length == self._frames_seen)

    def _misses_a_face(self, earlier: list[_Track]) -> bool:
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

    def _confirm(self, tracks: Iterable[_Track]) -> None:
        for track in tracks:
            if track.number is None:
                track.number = next(self._numbers)

    def _regions(self) -> list[Region]:
        return [track.fit.region for track in self.tracks]
