"""From decoded frames to what a player shows: whole frames, square pixels, upright."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain

import av
import cv2
import numpy as np
from av.filter import Graph
from av.video.reformatter import VideoReformatter

# A decoded frame with its index and its seconds from the first.
Stamped = tuple[int, float, av.VideoFrame]

_MOST_PIXEL_STRETCH = 8


class Display:
    """Turns one stream's frames into RGB pictures. The rotation tag is read from ``first``."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        self._reformatter = VideoReformatter()
        stretch = float(stream.sample_aspect_ratio or 1)
        self._stretch = stretch if 1 / _MOST_PIXEL_STRETCH <= stretch <= _MOST_PIXEL_STRETCH else 1
        tag = first.side_data.get("DISPLAYMATRIX")
        # A player multiplies a stored (x, y) by this, up to scale.
        self._matrix = np.eye(2) if tag is None else np.frombuffer(bytes(tag), np.int32).reshape(3, 3)[:2, :2]

    def picture(self, frame: av.VideoFrame) -> np.ndarray:
        rgb = self._reformatter.reformat(frame, round(frame.width * self._stretch), format="rgb24", threads=1)
        picture: np.ndarray = rgb.to_ndarray()
        matrix = self._matrix
        if abs(matrix[0, 1]) > abs(matrix[0, 0]):
            picture, matrix = cv2.transpose(picture), matrix[::-1]
        if matrix[0, 0] < 0:
            picture = cv2.flip(picture, 1)
        if matrix[1, 1] < 0:
            picture = cv2.flip(picture, 0)
        return np.ascontiguousarray(picture)


def deinterlaced(frames: Iterator[Stamped]) -> Iterator[Stamped]:
    """The same frames, with each one that is marked as interlaced rebuilt from its first field."""
    for stamped in frames:
        if stamped[2].interlaced_frame:
            yield from _filtered(chain([stamped], frames), stamped[2])
        else:
            yield stamped


def _filtered(frames: Iterator[Stamped], template: av.VideoFrame) -> Iterator[Stamped]:
    graph = Graph()
    graph.threads = 1
    source = graph.add_buffer(
        width=template.width, height=template.height, format=template.format, time_base=Fraction(1, 25)
    )
    graph.link_nodes(source, graph.add("bwdif", "mode=send_frame:deint=interlaced"), graph.add("buffersink"))
    graph.configure()
    stamps: deque[tuple[int, float]] = deque()  # the filter holds a frame back, and rescales its time

    def ready() -> Iterator[Stamped]:
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                frame = graph.vpull()
                yield *stamps.popleft(), frame

    for index, seconds, frame in frames:
        stamps.append((index, seconds))
        graph.vpush(frame.reformat(template.width, template.height, template.format.name))
        yield from ready()
    graph.vpush(None)
    yield from ready()
