"""Which outputs the evidence lets into the default table."""

from dataclasses import replace
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from au_pipeline.bundle.classes import class_column
from au_pipeline.bundle.manifest import Bundle, Input, Part
from au_pipeline.ensembles.open_model.examples.targets import EXPRESSIONS, SIDES, TARGETS
from au_pipeline.ensembles.open_model.settings import Bar

OTHER = class_column("other")


def passing(labelled: dict[str, dict[str, Any]], bar: Bar) -> list[str]:
    """The AUs and expressions that reach the bar."""
    return [
        name
        for name, scores in labelled.items()
        if scores["positives"] >= bar.positives and (scores["auc"] or 0) >= bar.auc and scores["recall"] >= bar.recall
    ]


def default_outputs(evidence: dict[str, Any], bar: Bar) -> list[str]:
    """What passes, each AU with its intensity, and with its sides if both follow the face and swap in a mirror."""
    passed, mirror = passing(evidence["labelled"], bar), evidence["changes"]["mirrored"]

    def sides_hold(au: str) -> bool:
        swap = all(mirror["mean_move"][side] < bar.mirror_move for side in SIDES if side.startswith(au))
        follow = (evidence["one_sided"][au]["right_side"] or 0) >= bar.right_side
        return swap and follow and mirror["asymmetry_correlation"][au] >= bar.asymmetry_correlation

    def is_shown(name: str) -> bool:
        au = name.partition("_")[0]
        return name in passed or (au in passed and (name not in SIDES or sides_hold(au)))

    return list(filter(is_shown, TARGETS))


def with_default_outputs(candidate: Bundle, outputs: list[str], evidence: dict[str, Any]) -> Bundle:
    """The bundle to ship. Left-out expressions count as ``other``, or an angry face would be called neutral."""
    manifest = candidate.manifest
    shipped = replace(
        manifest,
        outputs=outputs,
        thresholds={au: value for au, value in manifest.thresholds.items() if au in outputs},
        all_outputs={name: manifest.thresholds.get(name) for name in manifest.outputs},
        scores=evidence,
    )
    left_out = [name for name in EXPRESSIONS if name not in outputs]
    if len(left_out) in (0, len(EXPRESSIONS)):
        return Bundle(shipped, candidate.files)
    (network,) = manifest.parts
    other = Part("other", "onnx", "other.onnx", [Input(network.name, "part")], [OTHER])
    shipped = replace(shipped, outputs=[*outputs, OTHER], parts=[network, other])
    return Bundle(shipped, candidate.files | {other.file: _summing(network, left_out)})


def _summing(part: Part, columns: list[str]) -> bytes:
    """An ONNX file that adds up these columns of the part's output."""
    graph = helper.make_graph(
        [helper.make_node("MatMul", [part.name, "chosen"], ["sum"])],
        "sum",
        [helper.make_tensor_value_info(part.name, TensorProto.FLOAT, ["batch", len(part.outputs)])],
        [helper.make_tensor_value_info("sum", TensorProto.FLOAT, ["batch", 1])],
        [numpy_helper.from_array(np.isin(part.outputs, columns)[:, None].astype(np.float32), "chosen")],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()
