"""Video frames, as a player shows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from au_pipeline.errors import UserError
from au_pipeline.media.checks import check_file

# FFmpeg goes by content: left alone, it would follow a playlist saved under a video's name.
_LOCAL_CONTAINERS = {
    "protocol_whitelist": "file",
    "format_whitelist": "asf,avi,dv,flv,gif,h264,hevc,m4v,matroska,mov,mpeg,mpegts,mpegvideo,mxf,ogg",
}
_MOST_PIXEL_STRETCH = 8
_REMEDY = "Check that it plays, then copy it again from its source or convert it to MP4."


@dataclass(frozen=True)
class Frame:
    """``picture`` is ``(height, width, 3)`` RGB bytes; ``timestamp`` is seconds from the first frame."""

    index: int
    timestamp: float
    picture: np.ndarray


def read_video(path: str | Path) -> Iterator[Frame]:
    """Every frame of a video, turned upright and with square pixels."""
    with _opened(Path(path)) as stream:
        reformatter = VideoReformatter()
        stretch = _pixel_stretch(stream)
        for index, (timestamp, frame) in enumerate(_timed(_decoded(stream, path), stream)):
            if index == 0:
                display = _display_matrix(frame)
            rgb = reformatter.reformat(frame, round(frame.width * stretch), format="rgb24", threads=1)
            yield Frame(index, timestamp, _as_displayed(rgb.to_ndarray(), display))


def count_video_frames(path: str | Path) -> int:
    """How many frames a video's packets hold. Only the first frame is decoded."""
    with _opened(Path(path)) as stream:
        next(_decoded(stream, path))
    with _opened(Path(path)) as stream:
        return sum(packet.size > 0 and not packet.is_discard for packet in _packets(stream))


@contextmanager
def _opened(path: Path) -> Iterator[av.VideoStream]:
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
            streams[0].codec_context.thread_count = 1  # callers use the cores, with a process each
            yield streams[0]
    except av.FFmpegError as error:
        raise UserError(f"Cannot read {path}: it is damaged or is not a video ({error.strerror}). {_REMEDY}") from error


def _packets(stream: av.VideoStream) -> Iterator[av.Packet]:
    """Packets from the first key frame on: a recording may start with some that cannot be decoded."""
    assert isinstance(stream.container, av.container.InputContainer)
    return dropwhile(lambda packet: not packet.is_keyframe, stream.container.demux(stream))


def _decoded(stream: av.VideoStream, path: str | Path) -> Iterator[av.VideoFrame]:
    frames = (frame for packet in _packets(stream) for frame in stream.decode(packet))
    if (first := next(frames, None)) is None:
        raise UserError(f"Cannot read {path}: it holds no frame that can be decoded. {_REMEDY}")
    yield first
    yield from frames


def _timed(frames: Iterator[av.VideoFrame], stream: av.VideoStream) -> Iterator[tuple[float, av.VideoFrame]]:
    """Pair frames with seconds from the first. One with no stamp follows the last at the stream's rate."""
    # AVI stores no presentation times, and those that FFmpeg makes up are out of order around B-frames.
    in_decoding_time = stream.container.format.name == "avi"
    period = 1 / float(stream.guessed_rate or 25)
    seconds, first_stamp = -period, None
    for frame in frames:
        stamp = frame.dts if in_decoding_time else frame.pts
        if stamp is None or stream.time_base is None:
            seconds += period
        elif first_stamp is None:
            seconds += period
            first_stamp = stamp - round(seconds / stream.time_base)
        else:
            seconds = float((stamp - first_stamp) * stream.time_base)
        yield seconds, frame


def _pixel_stretch(stream: av.VideoStream) -> float:
    stretch = float(stream.sample_aspect_ratio or 1)
    return stretch if 1 / _MOST_PIXEL_STRETCH <= stretch <= _MOST_PIXEL_STRETCH else 1


def _display_matrix(frame: av.VideoFrame) -> np.ndarray:
    """The 2x2 matrix by which a player multiplies a stored ``(x, y)``, up to scale."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    return np.eye(2) if tag is None else np.frombuffer(bytes(tag), np.int32).reshape(3, 3)[:2, :2]


def _as_displayed(picture: np.ndarray, display: np.ndarray) -> np.ndarray:
    if abs(display[0, 1]) > abs(display[0, 0]):
        picture, display = cv2.transpose(picture), display[::-1]
    if display[0, 0] < 0:
        picture = cv2.flip(picture, 1)
    if display[1, 1] < 0:
        picture = cv2.flip(picture, 0)
    return np.ascontiguousarray(picture)
