import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from au_pipeline.bundle.manifest import Input, Manifest, Part, write_manifest
from au_pipeline.crops.recipe import CropRecipe


@pytest.fixture(scope="session")
def colour_bundle(tmp_path_factory):
    """A bundle whose three probabilities are its crop's mean red, green and blue."""
    folder, aus = tmp_path_factory.mktemp("bundle"), ["AU01", "AU06", "AU12"]
    nodes = [
        helper.make_node("Cast", ["crop"], ["levels"], to=TensorProto.FLOAT),
        helper.make_node("ReduceMean", ["levels"], ["mean"], axes=[1, 2], keepdims=0),
        helper.make_node("Div", ["mean", "white"], ["probabilities"]),
    ]
    graph = helper.make_graph(
        nodes,
        "colour",
        [helper.make_tensor_value_info("crop", TensorProto.UINT8, ["batch", 32, 32, 3])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["batch", 3])],
        [numpy_helper.from_array(np.array(255, np.float32), "white")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "colour.onnx")
    manifest = Manifest(
        method="colour",
        outputs=aus,
        thresholds={"AU01": 0.01, "AU06": 0.5, "AU12": 0.99},
        parts=[Part("colour", "onnx", "colour.onnx", [Input("crop", "crop", CropRecipe(32, 0.1))], aus)],
        corpus="none",
        rendered=False,
        trained_on="nothing",
        people_seen=[],
        scores={},
    )
    write_manifest(manifest, folder)
    return folder
