"""The clips that the prediction benchmarks run on, made once in a work folder."""

from itertools import islice
from pathlib import Path

import av
import numpy as np

from au_pipeline.files import atomic_path, file_digest
from au_pipeline.media.frames import read_frames


def clip(work: Path, source: Path, height: int, least_frames: int) -> Path:
    """``source`` as 16:9 H.264, played forwards and backwards until it is long enough, so that it has no cuts."""
    name = f"{file_digest(source)[:8]}-{height}p"
    if not (cycle := work / f"{name}.mp4").exists():
        _write_cycle([frame.picture for frame in read_frames(source)], cycle, height * 16 // 9, height)
    return _lengthened(cycle, least_frames)


def excerpt(work: Path, source: Path, frames: int, turns: int) -> Path:
    """The start of ``source`` at its own size, forwards and backwards in ``frames`` frames, played ``turns`` times."""
    if not (cycle := work / f"{file_digest(source)[:8]}-first-{frames}.mp4").exists():
        pictures = [frame.picture for frame in islice(read_frames(source), frames // 2)]
        if len(pictures) < frames // 2:
            raise SystemExit(f"{source} has {len(pictures)} frames, and {frames // 2} are needed.")
        _write_cycle(pictures, cycle, *pictures[0].shape[1::-1])
    return _lengthened(cycle, frames * turns)


def _write_cycle(pictures: list[np.ndarray], target: Path, width: int, height: int) -> None:
    with atomic_path(target) as draft, av.open(draft, "w") as container:
        stream = container.add_stream("libx264", rate=30, width=width, height=height)
        for picture in pictures + pictures[::-1]:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())


def _lengthened(cycle: Path, least_frames: int) -> Path:
    if not (long := cycle.with_stem(f"{cycle.stem}-{least_frames}")).exists():
        _repeat(cycle, long, least_frames)
    return long


def _repeat(cycle: Path, target: Path, least_frames: int) -> None:
    with atomic_path(target) as draft, av.open(draft, "w") as output, av.open(cycle) as source:
        video = source.streams.video[0]
        stream = output.add_stream_from_template(video)
        for turn in range(-(-least_frames // video.frames)):
            source.seek(0)
            for packet in source.demux(video):
                if packet.size:
                    packet.pts += turn * video.duration
                    packet.dts += turn * video.duration
                    packet.stream = stream
                    output.mux(packet)
