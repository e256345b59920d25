"""Frames that are in no file: from a camera, a network stream, or arrays."""

import time
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

import av
import cv2
import numpy as np

from au_pipeline.errors import UserError
from au_pipeline.media.pictures import picture_from_array
from au_pipeline.media.selection import Selection
from au_pipeline.media.video import Frame, stream_frames

_STREAM_SCHEMES = ("http", "https", "rtmp", "rtmps", "rtp", "rtsp", "rtsps", "srt", "tcp", "udp")
_SECONDS_TO_WAIT = 15

# A picture, alone or after its time in seconds.
Shot = np.ndarray | tuple[float, np.ndarray]


def array_frames(shots: Iterable[Shot], frame_rate: float, selection: Selection) -> Iterator[Frame]:
    """Frames from pictures. Those without a time of their own come ``frame_rate`` to the second."""
    if not frame_rate > 0:
        raise UserError(f"The frame rate is {frame_rate:g}. Give a number above 0.")

    def stamped() -> Iterator[tuple[int, float, np.ndarray]]:
        first = None
        for index, shot in enumerate(shots):
            seconds, array = shot if isinstance(shot, tuple) else (index / frame_rate, shot)
            first = seconds if first is None else first
            yield index, seconds - first, array

    for index, seconds, array in selection.pick(stamped()):
        yield Frame(index, seconds, picture_from_array(np.asarray(array)))


def camera_shots(number: int) -> Iterator[Shot]:
    """A camera's pictures with the times at which they were read, until it stops or the caller does."""
    camera = cv2.VideoCapture(number)
    try:
        if not camera.isOpened():
            raise UserError(f"Cannot open camera {number}. Check that it is plugged in, allowed, and not in use.")
        while (shot := camera.read())[0]:
            yield time.monotonic(), cv2.cvtColor(shot[1], cv2.COLOR_BGR2RGB)
    finally:
        camera.release()


def is_stream_address(source: object) -> bool:
    return isinstance(source, str) and "://" in source and urlsplit(source).scheme in _STREAM_SCHEMES


def network_frames(address: str, selection: Selection) -> Iterator[Frame]:
    """The frames of a stream, such as a network camera's."""
    name = f"the stream at {urlsplit(address).hostname}"  # the rest may hold a password
    try:
        with av.open(address, timeout=_SECONDS_TO_WAIT) as container:
            if not container.streams.video:
                raise UserError(f"Cannot read {name}: it holds no video. Check the address.")
            yield from stream_frames(container.streams.video[0], name, selection)
    except av.FFmpegError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}. Check the address.") from None
