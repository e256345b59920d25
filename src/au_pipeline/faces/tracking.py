"""Following faces through a file. Corpus preparation and prediction both start here."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from au_pipeline.faces.face import Face
from au_pipeline.faces.finding import find_faces, is_taken, search
from au_pipeline.faces.mesh import MeshFit, fit_mesh, second_opinion
from au_pipeline.faces.region import Region
from au_pipeline.media.frames import read_frames
from au_pipeline.media.kinds import is_picture
from au_pipeline.media.video import Frame

_FRAMES_BETWEEN_SEARCHES = 10
_FRAMES_TO_CONFIRM = 3
# A face printed on a shirt hovers below this; real ones are mostly above 10.
_LOG_ODDS_TO_CONFIRM = 4


def track_faces(path: str | Path) -> Iterator[tuple[Frame, list[Face]]]:
    """Every frame of a video, or the one frame of a picture, with its faces in the order of their tracks."""
    frames = read_frames(path)
    if is_picture(path):
        return ((frame, find_faces(frame.picture)) for frame in frames)
    return track_frames(frames)


def track_frames(frames: Iterable[Frame]) -> Iterator[tuple[Frame, list[Face]]]:
    """Consecutive frames with their faces.

    Results lag two frames behind, so that a new track, once confirmed, is reported from its first frame.
    """
    tracker = _Tracker()
    waiting: deque[tuple[Frame, list[tuple[_Track, MeshFit]]]] = deque()

    def release() -> tuple[Frame, list[Face]]:
        frame, seen = waiting.popleft()
        return frame, [fit.as_face(track.number) for track, fit in seen if track.number is not None]

    for frame in frames:
        tracker.advance(frame.picture)
        waiting.append((frame, [(track, track.fit) for track in tracker.tracks]))
        if len(waiting) == _FRAMES_TO_CONFIRM:
            yield release()
    tracker.finish()
    while waiting:
        yield release()


@dataclass
class _Track:
    """One face over consecutive frames. It gets a number when it is confirmed."""

    fit: MeshFit
    sure: bool
    length: int = 1
    number: int | None = None

    def follow(self, picture: np.ndarray) -> bool:
        """Move on to the next frame, and say whether the face is still there."""
        region = self.fit.region
        self.fit = fit_mesh(picture, region)
        self.length += 1
        trusted = self.sure or self.number is not None
        return self.fit.shows_face and (trusted or second_opinion(picture, region) >= _LOG_ODDS_TO_CONFIRM)


class _Tracker:
    """The live tracks, oldest first."""

    def __init__(self) -> None:
        self.tracks: list[_Track] = []
        self._numbers = count()
        self._frames_seen = 0

    def advance(self, picture: np.ndarray) -> None:
        earlier, self.tracks = self.tracks, []
        for track in earlier:
            if track.follow(picture) and not is_taken(track.fit.region, self._regions()):
                self.tracks.append(track)
        if self._search_is_due(earlier):
            self.tracks += [_Track(found.fit, found.sure) for found in search(picture, self._regions())]
        self._frames_seen += 1
        self._confirm(track for track in self.tracks if track.length == _FRAMES_TO_CONFIRM)

    def finish(self) -> None:
        """Settle the tracks that the end cut short: keep the sure ones, and those that were always there."""
        self._confirm(track for track in self.tracks if track.sure or track.length == self._frames_seen)

    def _search_is_due(self, earlier: list[_Track]) -> bool:
        before, now = (sum(track.number is not None for track in tracks) for tracks in (earlier, self.tracks))
        return now == 0 or now < before or self._frames_seen % _FRAMES_BETWEEN_SEARCHES == 0

    def _confirm(self, tracks: Iterable[_Track]) -> None:
        for track in tracks:
            if track.number is None:
                track.number = next(self._numbers)

    def _regions(self) -> list[Region]:
        return [track.fit.region for track in self.tracks]
