"""Video frames, as a player shows them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import av
import numpy as np

from au_pipeline.media.containers import decoded_frames, open_video, packets_of, period_of, stamp_of
from au_pipeline.media.display import Display, Stamped, deinterlaced
from au_pipeline.media.selection import EVERY_FRAME, Selection

_SECONDS_DECODED_BEFORE_START = 2


@dataclass(frozen=True)
class Frame:
    """``picture`` is ``(height, width, 3)`` RGB bytes; ``timestamp`` is seconds from the first frame."""

    index: int
    timestamp: float
    picture: np.ndarray


@dataclass(frozen=True)
class _Shortcut:
    """A key frame's stamp at which to start decoding, and the sorted stamps of all frames, to number them by."""

    key: int
    stamps: np.ndarray


def read_video(path: str | Path, selection: Selection = EVERY_FRAME) -> Iterator[Frame]:
    """The selected frames of a video, upright, deinterlaced and with square pixels."""
    shortcut = _shortcut(Path(path), selection.start - _SECONDS_DECODED_BEFORE_START)
    with open_video(Path(path)) as stream:
        yield from stream_frames(stream, path, selection, shortcut)


def stream_frames(
    stream: av.VideoStream, name: str | Path, selection: Selection, shortcut: _Shortcut | None = None
) -> Iterator[Frame]:
    """The selected frames of an open stream."""
    decoded = decoded_frames(stream, name, shortcut.key if shortcut else None)
    first = next(decoded)
    display, frames = Display(stream, first), chain(iter([first]), decoded)
    del first  # or the decoder could never reuse its memory
    stamped = _stamped_by_place(frames, stream, shortcut.stamps) if shortcut else _stamped(frames, stream)
    for index, seconds, frame in selection.pick(deinterlaced(stamped)):
        yield Frame(index, seconds, display.picture(frame))


def _stamped(frames: Iterator[av.VideoFrame], stream: av.VideoStream) -> Iterator[Stamped]:
    """Number and time frames from the first. One with no stamp follows the last at the stream's rate."""
    period = period_of(stream)
    seconds, first_stamp = -period, None
    for index, frame in enumerate(frames):
        stamp = stamp_of(frame, stream)
        if stamp is None or not stream.time_base:
            seconds += period
        elif first_stamp is None:
            seconds += period
            first_stamp = stamp - round(seconds / stream.time_base)
        else:
            seconds = float((stamp - first_stamp) * stream.time_base)
        yield index, seconds, frame


def _stamped_by_place(frames: Iterator[av.VideoFrame], stream: av.VideoStream, stamps: np.ndarray) -> Iterator[Stamped]:
    for frame in frames:
        assert frame.pts is not None
        yield int(stamps.searchsorted(frame.pts)), float((frame.pts - int(stamps[0])) * stream.time_base), frame


def _shortcut(path: Path, seconds: float) -> _Shortcut | None:
    """How to skip the frames before a time, if the packets alone tell each frame's number."""
    if seconds <= 0:
        return None
    with open_video(path) as stream:
        first = next(decoded_frames(stream, path))
        is_stamped = stream.container.format.name.startswith(("mov", "matroska"))
        if not is_stamped or first.interlaced_frame or first.pts is None or not stream.time_base:
            return None  # an interlaced frame may take two packets
        latest = first.pts + seconds / stream.time_base
    with open_video(path) as stream:
        stamps, key = [], None
        for packet in packets_of(stream):
            if packet.size > 0 and not packet.is_discard:
                if packet.pts is None:
                    return None
                stamps.append(packet.pts)
                if packet.is_keyframe and first.pts < packet.pts <= latest:
                    key = packet.pts
    distinct = np.unique(stamps)
    return _Shortcut(key, distinct[distinct >= first.pts]) if key and len(distinct) == len(stamps) else None
