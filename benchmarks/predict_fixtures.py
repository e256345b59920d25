"""The clips and the model that the prediction benchmarks run on, made once in a work folder."""

from pathlib import Path

import av
import numpy as np

from au_pipeline.bundle.manifest import Bundle, Input, Manifest, Part, write_bundle
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.facs import au_column
from au_pipeline.files import atomic_path, file_digest
from au_pipeline.media.frames import read_frames

_AUS = [au_column(au) for au in (1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 20, 24, 25, 26, 43)]
_SIZE = 128


def model(work: Path) -> Path:
    """MobileNetV3-L at 128 px with its ImageNet weights and an untrained head, which costs what a trained one does."""
    if not (folder := work / "model").exists():
        from au_pipeline.commands.setup import DEMO_ENCODER
        from au_pipeline.training.encoder import Encoder
        from au_pipeline.training.export import INPUT_NAME, export_encoder
        from au_pipeline.training.settings import EncoderSettings

        encoder = Encoder(EncoderSettings(DEMO_ENCODER, pretrained=True), _SIZE, len(_AUS))
        onnx = export_encoder(encoder, np.zeros((2, _SIZE, _SIZE, 3), np.uint8))
        part = Part("encoder", "onnx", "encoder.onnx", [Input(INPUT_NAME, "crop", CropRecipe(_SIZE, 0.0))], _AUS)
        manifest = Manifest("benchmark", _AUS, dict.fromkeys(_AUS, 0.5), [part], "none", False, "nothing", [], {})
        with atomic_path(folder) as draft:
            write_bundle(Bundle(manifest, {part.file: onnx}), draft)
    return folder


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
