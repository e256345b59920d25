"""Frames of any media file. A picture is one frame."""

from collections.abc import Iterator
from pathlib import Path

from au_pipeline.media.kinds import is_picture
from au_pipeline.media.pictures import check_picture, read_picture
from au_pipeline.media.selection import EVERY_FRAME, Selection
from au_pipeline.media.timing import count_video_frames
from au_pipeline.media.video import Frame, read_video


def read_frames(path: str | Path, selection: Selection = EVERY_FRAME) -> Iterator[Frame]:
    """A local picture, or the selected frames of a local video, as displayed."""
    if is_picture(path):
        yield Frame(0, 0.0, read_picture(path))
    else:
        yield from read_video(path, selection)


def count_frames(path: str | Path) -> int:
    """How many frames a file holds, counted quickly and without trusting its header."""
    if is_picture(path):
        check_picture(path)
        return 1
    return count_video_frames(path)
