"""The faces in each frame of a source, looked for as its framing requires."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from au_pipeline.corpora.frame_folders import is_frame_folder
from au_pipeline.corpora.frame_table import CROPPED, MARKED
from au_pipeline.corpora.landmark_files import read_landmarks
from au_pipeline.faces.face import Face
from au_pipeline.faces.finding import find_faces
from au_pipeline.faces.tracking import track_faces, track_frames
from au_pipeline.preparation.extraction import Source, is_sequence, read_source

Sightings = Iterator[tuple[np.ndarray, list[Face]]]

_ROOM = 24  # pixels round a cropped frame for each 100 of its side, without which a tracker misses its face


def sight_faces(source: Source) -> Sightings:
    """Each picture with its faces."""
    if source.framing == MARKED:
        return _marked_faces(source)
    if source.framing == CROPPED and is_sequence(source.file):
        return _tracked_with_room(source.file)
    tracked = track_frames(read_source(source.file)) if is_frame_folder(source.file) else track_faces(source.file)
    return ((frame.picture, faces) for frame, faces in tracked)


def _tracked_with_room(file: str) -> Sightings:
    rooms: dict[int, int] = {}

    def padded() -> Iterator:
        for frame in read_source(file):
            room = rooms[frame.index] = 1 + _ROOM * max(frame.picture.shape[:2]) // 100
            yield replace(
                frame, picture=cv2.copyMakeBorder(frame.picture, room, room, room, room, cv2.BORDER_REPLICATE)
            )

    for frame, faces in track_frames(padded()):
        room = rooms.pop(frame.index)
        yield frame.picture[room:-room, room:-room], [_moved(face, -room, -room) for face in faces]


def _marked_faces(source: Source) -> Sightings:
    """Only the face under the corpus's landmarks, however small it is and whoever else is there."""
    shapes: dict[int, np.ndarray] = {}
    for path in set(source.marks.values()):
        frames = [frame for frame, file in source.marks.items() if file == path]
        shapes |= dict(zip(frames, read_landmarks(Path(path), np.array(frames)), strict=True))
    for frame in read_source(source.file):
        yield frame.picture, _face_under(frame.picture, shapes[frame.index]) if frame.index in shapes else []


def _face_under(picture: np.ndarray, points: np.ndarray) -> list[Face]:
    centre, side = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
    (left, top), (right, bottom) = np.array([centre - side, centre + side]).clip(0).astype(int)
    window = np.ascontiguousarray(picture[top:bottom, left:right])
    faces = [_moved(face, left, top) for face in find_faces(window)] if window.size else []
    return [replace(face, track=0) for face in faces if np.linalg.norm(face.centre - centre) < side / 2][:1]


def _moved(face: Face, right: int, down: int) -> Face:
    shift = np.array([right, down, 0, 0], np.float32)
    return replace(face, box=face.box + shift, mesh=face.mesh + shift[:3])
