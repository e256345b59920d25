"""The joined network as a bundle, with its weights stored as float16."""

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from au_pipeline.bundle.manifest import Bundle, Input, Manifest, Part
from au_pipeline.bundle.onnx_runner import open_session
from au_pipeline.ensembles.open_model.examples.shards import RECIPE
from au_pipeline.ensembles.open_model.examples.targets import PRESENCE, TARGETS
from au_pipeline.ensembles.open_model.joined import THRESHOLD, Joined
from au_pipeline.training.export import Exporter, check_agreement

_FILE = "network.onnx"
_INPUTS = [Input("crop", "crop", RECIPE), Input("alignment", "alignment", RECIPE), Input("landmarks", "landmarks")]
# Smaller tensors stay as they are. They weigh little, and among them are the biases and the mean shape.
_HALVED_FROM = 2048


def export_bundle(network: Joined, crops: np.ndarray, points: np.ndarray, people_seen: list[str]) -> Bundle:
    """A bundle with every output, once ONNX agrees with torch on these crops and the landmarks in them."""
    inputs = {"crop": crops, "alignment": np.tile(np.eye(2, 3, dtype=np.float32), (len(crops), 1, 1))}
    inputs["landmarks"] = points
    tensors = {name: torch.tensor(values) for name, values in inputs.items()}
    exported = Exporter().to_onnx(network, tensors, [{0: torch.export.Dim("batch")}] * len(inputs))
    with torch.no_grad():
        expected = network(**tensors).numpy()
    compared = slice(len(PRESENCE))  # an intensity jumps at the threshold
    check_agreement(open_session(exported).run(None, inputs)[0][:, compared], expected[:, compared])
    manifest = Manifest(
        method="open_model",
        outputs=TARGETS,
        thresholds=dict.fromkeys(PRESENCE, THRESHOLD),
        parts=[Part("network", "onnx", _FILE, _INPUTS, TARGETS)],
        corpus="renders, FairFace and the Face Research Lab London Set",
        rendered=False,
        trained_on="rendered people, and model-labelled photographs",
        people_seen=people_seen,
        scores={},
        hold=network.settings.hold,
        settling_seconds=network.settings.settling_seconds,
    )
    return Bundle(manifest, {_FILE: with_half_weights(exported)})


def with_half_weights(exported: bytes) -> bytes:
    """Half the file. onnxruntime casts the weights back as it loads them, and computes in float32."""
    model = onnx.load_from_string(exported)
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and np.prod(weights.dims) >= _HALVED_FROM:
            name = weights.name
            weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    return model.SerializeToString()
