from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import onnx
import pytest
from click.testing import CliRunner
from onnx import TensorProto, helper, numpy_helper
from PIL import Image

from au_pipeline import Detector
from au_pipeline.bundle.manifest import Input, Manifest, Part, write_manifest
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.main import main
from au_pipeline.media.frames import read_frames


def linear_bundle(folder, weights, last_step, thresholds):
    """A bundle whose three scores are weighted sums of its crop, put through one more operator."""
    nodes = [
        helper.make_node("Cast", ["crop"], ["levels"], to=TensorProto.FLOAT),
        helper.make_node("Flatten", ["levels"], ["flat"]),
        helper.make_node("MatMul", ["flat", "weights"], ["sums"]),
        helper.make_node(last_step, ["sums"], ["probabilities"]),
    ]
    graph = helper.make_graph(
        nodes,
        "linear",
        [helper.make_tensor_value_info("crop", TensorProto.UINT8, ["batch", 32, 32, 3])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["batch", 3])],
        [numpy_helper.from_array((weights.reshape(-1, 3) / 255).astype(np.float32), "weights")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), folder / "a.onnx")
    aus = list(thresholds)
    part = Part("linear", "onnx", "a.onnx", [Input("crop", "crop", CropRecipe(32, 0.1))], aus)
    write_manifest(Manifest("linear", aus, thresholds, [part], "none", False, "nothing", [], {}), folder)
    return folder


@pytest.fixture(scope="session")
def colour_bundle(tmp_path_factory):
    """Its three probabilities are its crop's mean red, green and blue."""
    weights = np.broadcast_to(np.eye(3) / 32**2, (32, 32, 3, 3))
    return linear_bundle(
        tmp_path_factory.mktemp("colour"), weights, "Identity", {"AU01": 0.01, "AU06": 0.5, "AU12": 0.99}
    )


@pytest.fixture(scope="session")
def contrast_bundle(tmp_path_factory):
    """It sets the brows, eyes and mouth against the cheeks, so it answers to expression and to a misplaced crop."""
    weights = np.zeros((32, 32, 3, 3))
    weights[15:18, 11:21] = -4 / 90
    for place, top in enumerate((8, 11, 20)):
        weights[top : top + 3, 11:21, :, place] = 4 / 90
    thresholds = dict.fromkeys(["AU01", "AU06", "AU12"], 0.5)
    return linear_bundle(tmp_path_factory.mktemp("contrast"), weights, "Sigmoid", thresholds)


@pytest.fixture(scope="session")
def detector(real_data, contrast_bundle):
    return Detector.load(contrast_bundle)


@pytest.fixture(scope="session")
def clip(real_data):
    """72 frames at 30 a second of one man, who starts to smile at frame 17 and blinks at frames 26 to 28."""
    return real_data / "pyfeat/single_face.mp4"


@pytest.fixture(scope="session")
def pictures(clip):
    return [frame.picture for frame in read_frames(clip)]


@pytest.fixture(scope="session")
def whole(detector, clip):
    return detector.detect(clip)


@pytest.fixture
def cli(real_data, tmp_path, monkeypatch):
    """Runs the script in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def run(cli, contrast_bundle):
    return lambda *arguments: cli("predict", "--model", contrast_bundle, *arguments)


@pytest.fixture(scope="session")
def blank():
    def write(name):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (32, 32)).save(name, "PNG")
        return name

    return write


@pytest.fixture(scope="session")
def write_video():
    """Stamps are in 30ths of a second."""

    def write(path, pictures, stamps=None, adjust=lambda stream: None, **options):
        with av.open(path, "w") as container:
            stream = container.add_stream("libx264", 30, {"crf": "12", "preset": "superfast"} | options)
            stream.cctx.height, stream.cctx.width = pictures[0].shape[:2]
            adjust(stream)
            for stamp, picture in zip(stamps or range(len(pictures)), pictures, strict=True):
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
                frame.pts, frame.time_base = stamp, Fraction(1, 30)
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
        return path

    return write
