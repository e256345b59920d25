"""The clips that the prediction benchmarks run on, made once in a work folder."""

from pathlib import Path

import av

from au_pipeline.files import atomic_path, file_digest
from au_pipeline.media.frames import read_frames


def clip(work: Path, source: Path, height: int, least_frames: int) -> Path:
    """``source`` as 16:9 H.264, played forwards and backwards until it is long enough, so that it has no cuts."""
    name = f"{file_digest(source)[:8]}-{height}p"
    if not (cycle := work / f"{name}.mp4").exists():
        pictures = [frame.picture for frame in read_frames(source)]
        with atomic_path(cycle) as draft, av.open(draft, "w") as container:
            stream = container.add_stream("libx264", rate=30, width=height * 16 // 9, height=height)
            for picture in pictures + pictures[::-1]:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
            container.mux(stream.encode())
    if not (long := work / f"{name}-{least_frames}.mp4").exists():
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
