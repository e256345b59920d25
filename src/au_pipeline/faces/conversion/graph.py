"""An ONNX graph under construction."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# The name of a tensor that is computed, or the contents of a constant.
Value = str | np.ndarray

_OPSET = 17
_IR_VERSION = 8


class Graph:
    """Collects nodes, and names their outputs and constants."""

    def __init__(self) -> None:
        self.metadata: dict[str, str] = {}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: Value, output: str | None = None, **attributes: Any) -> str:
        """Append a node, and return the name of its output."""
        output = output or f"{operator}_{len(self._nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def reshape(self, value: Value, *shape: int) -> str:
        return self.add("Reshape", value, integers(*shape))

    def model(self, inputs: dict[str, list[int]], outputs: dict[str, list[int]]) -> onnx.ModelProto:
        """The finished model, given the names and shapes of its float inputs and outputs."""

        def described(shapes: dict[str, list[int]]) -> list[onnx.ValueInfoProto]:
            return [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, s) for n, s in shapes.items()]

        graph = helper.make_graph(self._nodes, "face", described(inputs), described(outputs), self._constants)
        opsets = [helper.make_opsetid("", _OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        helper.set_model_props(model, self.metadata)
        return model

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant_{len(self._constants)}"
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        self._constants.append(numpy_helper.from_array(value, name))
        return name


def integers(*values: int) -> np.ndarray:
    return np.array(values, dtype=np.int64)
