"""Following faces through a file. Corpus preparation and prediction both start here."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from au_pipeline.faces.detection import Detection
from au_pipeline.faces.face import Face
from au_pipeline.faces.finding import (
    find_faces,
)
from au_pipeline.faces.identities import Identities
from au_pipeline.faces.mesh import MeshFit
from au_pipeline.faces.tracker import FRAMES_TO_CONFIRM, Track, Tracker, detections_in
from au_pipeline.media.frames import read_frames
from au_pipeline.media.kinds import is_picture
from au_pipeline.media.video import Frame

_FRAMES_BETWEEN_SEARCHES = 10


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
        yield frame, None if number % _FRAMES_BETWEEN_SEARCHES else detections_in(frame)


def follow_faces(
    searched: Iterable[tuple[Frame, list[Detection] | None]], small_faces: bool
) -> Iterator[tuple[Frame, list[Face]]]:
    """The second half of :func:`track_frames`.

    Results lag two frames behind, so that a new track, once confirmed, is reported from its first frame.
    """
    tracker, identities = Tracker(small_faces), Identities()
    waiting: deque[tuple[Frame, list[tuple[Track, MeshFit]]]] = deque()

    def release() -> tuple[Frame, list[Face]]:
        frame, seen = waiting.popleft()
        fits = {track.number: fit for track, fit in seen if track.number is not None}
        people = identities.assign(frame.picture, frame.timestamp, fits)
        return frame, sorted((fit.as_face(people[track]) for track, fit in fits.items()), key=lambda face: face.track)

    for frame, detections in searched:
        tracker.advance(frame, detections)
        waiting.append((frame, [(track, track.fit) for track in tracker.tracks]))
        if len(waiting) == FRAMES_TO_CONFIRM:
            yield release()
    tracker.finish()
    while waiting:
        yield release()
