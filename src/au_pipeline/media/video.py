"""Video frames, as a player shows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, dropwhile
from pathlib import Path

import av
import numpy as np

from au_pipeline.errors import UserError
from au_pipeline.media.checks import check_file
from au_pipeline.media.display import Display, Stamped, deinterlaced
from au_pipeline.media.selection import EVERY_FRAME, Selection

# FFmpeg goes by content: left alone, it would follow a playlist saved under a video's name.
_LOCAL_CONTAINERS = {
    "protocol_whitelist": "file",
    "format_whitelist": "asf,avi,dv,flv,gif,h264,hevc,m4v,matroska,mov,mpeg,mpegts,mpegvideo,mxf,ogg",
}
_MOST_PIXELS = 2**26  # twice an 8K frame
_SECONDS_DECODED_BEFORE_START = 2
_REMEDY = "Check that it plays, then copy it again from its source or convert it to MP4."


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
    decoded = _decoded(stream, name, shortcut.key if shortcut else None)
    first = next(decoded)
    display, frames = Display(stream, first), chain(iter([first]), decoded)
    del first  # or the decoder could never reuse its memory
    stamped = _stamped_by_place(frames, stream, shortcut.stamps) if shortcut else _stamped(frames, stream)
    for index, seconds, frame in selection.pick(deinterlaced(stamped)):
        yield Frame(index, seconds, display.picture(frame))


def estimate_video_frames(path: str | Path, selection: Selection) -> int:
    """How many frames the header promises. It may be wrong, so this serves only to show progress."""
    with open_video(Path(path)) as stream:
        assert isinstance(stream.container, av.container.InputContainer)
        seconds = (stream.container.duration or 0) / av.time_base
        return selection.count_in(seconds, float(stream.average_rate or stream.guessed_rate or 25))


def count_video_frames(path: str | Path) -> int:
    """How many frames a video's packets hold. Only the first frame is decoded."""
    return len(frame_times(Path(path))) - 1


def frame_times(path: Path) -> np.ndarray:
    """Seconds from the first frame to each frame and, last, to the video's end, from its packets alone."""
    with open_video(path) as stream:
        next(_decoded(stream, path))
    with open_video(path) as stream:
        packets = (packet for packet in _packets(stream) if packet.size > 0 and not packet.is_discard)
        stamps = np.array([_stamp(packet, stream) for packet in packets], float)
        times, period = np.sort(stamps - stamps.min()) * float(stream.time_base or np.nan), _period(stream)
    if np.isnan(times).any():
        times = np.arange(len(times)) * period
    return np.append(times, times[-1] + period)


@contextmanager
def open_video(path: Path) -> Iterator[av.VideoStream]:
    """The picture stream of a local file. FFmpeg's errors in the block become the user's."""
    check_file(path)
    try:
        with av.open(
            f"file:{path.absolute()}", container_options=_LOCAL_CONTAINERS, metadata_errors="ignore"
        ) as container:
            cover_art = av.stream.Disposition.attached_pic
            streams = [stream for stream in container.streams.video if not stream.disposition & cover_art]
            if not streams:
                raise UserError(f"Cannot read {path}: it holds no video, only sound or data. Give a video.")
            if streams[0].codec_context is None:
                raise UserError(f"Cannot read {path}: its video codec is unknown. {_REMEDY}")
            streams[0].codec_context.thread_count = 1  # callers keep the cores busy
            if streams[0].width * streams[0].height > _MOST_PIXELS:
                raise UserError(f"Cannot read {path}: it claims more pixels than can safely be decoded. {_REMEDY}")
            yield streams[0]
    except av.FFmpegError as error:
        raise UserError(f"Cannot read {path}: it is damaged or is not a video ({error.strerror}). {_REMEDY}") from error


def _packets(stream: av.VideoStream) -> Iterator[av.Packet]:
    """Packets from the first key frame on: a recording may start with some that cannot be decoded."""
    assert isinstance(stream.container, av.container.InputContainer)
    return dropwhile(lambda packet: not packet.is_keyframe, stream.container.demux(stream))


def _decoded(stream: av.VideoStream, path: str | Path, key: int | None = None) -> Iterator[av.VideoFrame]:
    packets = dropwhile(lambda packet: key is not None and packet.pts != key, _packets(stream))
    frames = (frame for packet in packets for frame in stream.decode(packet))
    if (first := next(frames, None)) is None:
        raise UserError(f"Cannot read {path}: it holds no frame that can be decoded. {_REMEDY}")
    yield first
    del first
    yield from frames


def _stamp(item: av.Packet | av.VideoFrame, stream: av.VideoStream) -> int | None:
    # AVI stores no presentation times, and those that FFmpeg makes up are out of order around B-frames.
    return item.dts if stream.container.format.name == "avi" else item.pts


def _period(stream: av.VideoStream) -> float:
    return 1 / float(stream.guessed_rate or 25)


def _stamped(frames: Iterator[av.VideoFrame], stream: av.VideoStream) -> Iterator[Stamped]:
    """Number and time frames from the first. One with no stamp follows the last at the stream's rate."""
    period = _period(stream)
    seconds, first_stamp = -period, None
    for index, frame in enumerate(frames):
        stamp = _stamp(frame, stream)
        if stamp is None or stream.time_base is None:
            seconds += period
        elif first_stamp is None:
            seconds += period
            first_stamp = stamp - round(seconds / stream.time_base)
        else:
            seconds = float((stamp - first_stamp) * stream.time_base)
        yield index, seconds, frame


def _stamped_by_place(frames: Iterator[av.VideoFrame], stream: av.VideoStream, stamps: np.ndarray) -> Iterator[Stamped]:
    for frame in frames:
        assert frame.pts is not None and stream.time_base is not None
        yield int(stamps.searchsorted(frame.pts)), float((frame.pts - int(stamps[0])) * stream.time_base), frame


def _shortcut(path: Path, seconds: float) -> _Shortcut | None:
    """How to skip the frames before a time, if the packets alone tell each frame's number."""
    if seconds <= 0:
        return None
    with open_video(path) as stream:
        first = next(_decoded(stream, path))
        is_stamped = stream.container.format.name.startswith(("mov", "matroska"))
        if not is_stamped or first.interlaced_frame or first.pts is None or stream.time_base is None:
            return None  # an interlaced frame may take two packets
        latest = first.pts + seconds / stream.time_base
    with open_video(path) as stream:
        stamps, key = [], None
        for packet in _packets(stream):
            if packet.size > 0 and not packet.is_discard:
                if packet.pts is None:
                    return None
                stamps.append(packet.pts)
                if packet.is_keyframe and first.pts < packet.pts <= latest:
                    key = packet.pts
    distinct = np.unique(stamps)
    return _Shortcut(key, distinct[distinct >= first.pts]) if key and len(distinct) == len(stamps) else None
