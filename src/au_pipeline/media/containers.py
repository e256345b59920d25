"""Opening a video file safely, and its packets, decoded frames and stamps."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile
from pathlib import Path

import av

from au_pipeline.errors import UserError
from au_pipeline.media.checks import check_file

# FFmpeg goes by content: left alone, it would follow a playlist saved under a video's name.
_LOCAL_CONTAINERS = {
    "protocol_whitelist": "file",
    "format_whitelist": "asf,avi,dv,flv,gif,h264,hevc,m4v,matroska,mov,mpeg,mpegts,mpegvideo,mxf,ogg",
}
_MOST_PIXELS = 2**26  # twice an 8K frame
_REMEDY = "Check that it plays, then copy it again from its source or convert it to MP4."


@contextmanager
def open_video(path: Path) -> Iterator[av.VideoStream]:
    """The picture stream of a local file. FFmpeg's errors in the block become the user's."""
    check_file(path)
    try:
        with av.open(path.absolute(), container_options=_LOCAL_CONTAINERS) as container:
            cover_art = av.stream.Disposition.attached_pic
            streams = [stream for stream in container.streams.video if not stream.disposition & cover_art]
            if not streams:
                raise UserError(f"Cannot read {path}: it holds no video, only sound or data. Give a video.")
            if streams[0].cctx is None:
                raise UserError(f"Cannot read {path}: its video codec is unknown. {_REMEDY}")
            streams[0].cctx.thread_count = 1  # callers keep the cores busy
            if streams[0].cctx.width * streams[0].cctx.height > _MOST_PIXELS:
                raise UserError(f"Cannot read {path}: it claims more pixels than can safely be decoded. {_REMEDY}")
            yield streams[0]
    except av.FFmpegError as error:
        raise UserError(f"Cannot read {path}: it is damaged or is not a video ({error.strerror}). {_REMEDY}") from error


def packets_of(stream: av.VideoStream) -> Iterator[av.Packet]:
    """Packets from the first key frame on: a recording may start with some that cannot be decoded."""
    assert isinstance(stream.container, av.container.InputContainer)
    return dropwhile(lambda packet: not packet.is_keyframe, stream.container.demux(stream))


def decoded_frames(stream: av.VideoStream, path: str | Path, key: int | None = None) -> Iterator[av.VideoFrame]:
    packets = dropwhile(lambda packet: key is not None and packet.pts != key, packets_of(stream))
    frames = (frame for packet in packets for frame in stream.decode(packet))
    if (first := next(frames, None)) is None:
        raise UserError(f"Cannot read {path}: it holds no frame that can be decoded. {_REMEDY}")
    yield first
    del first
    yield from frames


def stamp_of(item: av.Packet | av.VideoFrame, stream: av.VideoStream) -> int | None:
    # AVI stores no presentation times, and those that FFmpeg makes up are out of order around B-frames.
    return item.dts if stream.container.format.name == "avi" else item.pts


def period_of(stream: av.VideoStream) -> float:
    return 1 / float(stream.guessed_rate or 25)
