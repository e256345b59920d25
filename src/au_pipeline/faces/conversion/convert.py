"""TensorFlow Lite to ONNX, for the operators and settings that the four face networks use.

Inside the graph, 4-D tensors are channel-first. Inputs and outputs keep their channel-last layout.
"""

import json
from typing import Any

import numpy as np
import onnx
import tflite
from flatbuffers import flexbuffers

from au_pipeline.faces.conversion import attention
from au_pipeline.faces.conversion.constants import read_constant, shape_of
from au_pipeline.faces.conversion.graph import Graph, Value, integers

_CHANNELS_FIRST = [0, 3, 1, 2]
_CHANNELS_LAST = [0, 2, 3, 1]


def convert(flatbuffer: bytes) -> onnx.ModelProto:
    """The model's input is named ``pixels``. Its outputs keep their names and order.

    For each patch that it attends to, the metadata ``patch_N`` lists the mesh points that it refines.
    """
    model = tflite.Model.GetRootAs(flatbuffer)
    source, graph = model.Subgraphs(0), Graph()
    shapes = [shape_of(source.Tensors(index)) for index in range(source.TensorsLength())]
    values: dict[int, Value] = {source.Inputs(0): graph.add("Transpose", "pixels", perm=_CHANNELS_FIRST)}

    for operator in map(source.Operators, range(source.OperatorsLength())):
        code = model.OperatorCodes(operator.OpcodeIndex())
        kind = code.CustomCode().decode() if code.CustomCode() else tflite.opcode2name(code.BuiltinCode())
        inputs = [
            values[index] if index in values else read_constant(model, source.Tensors(index))
            for index in operator.InputsAsNumpy()
        ]
        before, after = shapes[operator.Inputs(0)], shapes[operator.Outputs(0)]
        values[operator.Outputs(0)] = _translate(graph, kind, operator, inputs, before, after)

    outputs = {}
    for index in source.OutputsAsNumpy():
        name = source.Tensors(index).Name().decode()
        graph.add("Identity", _permuted(graph, values[index], shapes[index], _CHANNELS_LAST), output=name)
        outputs[name] = shapes[index]
    return graph.model({"pixels": shapes[source.Inputs(0)]}, outputs)


def _translate(
    graph: Graph, kind: str, operator: tflite.Operator, inputs: list[Any], before: list[int], after: list[int]
) -> Value:
    """Add one operator, whose first input has the shape ``before`` and whose output has ``after``."""
    first = inputs[0]
    match kind:
        case "DEQUANTIZE" | "DENSIFY":
            return first
        case "STRIDED_SLICE" if before == after:
            return first
        case "CONV_2D":
            options = _options(operator, tflite.Conv2DOptions)
            weights = inputs[1].transpose(_CHANNELS_FIRST)
            return _activated(graph, graph.add("Conv", first, weights, inputs[2], **_window(options)), options)
        case "DEPTHWISE_CONV_2D":
            options = _options(operator, tflite.DepthwiseConv2DOptions)
            weights = inputs[1].transpose(3, 0, 1, 2)
            result = graph.add("Conv", first, weights, inputs[2], group=before[3], **_window(options))
            return _activated(graph, result, options)
        case "MAX_POOL_2D":
            options = _options(operator, tflite.Pool2DOptions)
            kernel = [options.FilterHeight(), options.FilterWidth()]
            return _activated(graph, graph.add("MaxPool", first, kernel_shape=kernel, **_window(options)), options)
        case "ADD":
            return _activated(graph, graph.add("Add", *inputs), _options(operator, tflite.AddOptions))
        case "MUL":
            return graph.add("Mul", *inputs)
        case "RELU":
            return graph.add("Relu", first)
        case "PRELU":
            return _prelu(graph, first, inputs[1])
        case "PAD":
            return graph.add("Pad", first, integers(*inputs[1][_CHANNELS_FIRST].T.ravel()))
        case "RESIZE_BILINEAR":
            sizes = integers(*after)[_CHANNELS_FIRST]
            return graph.add("Resize", first, "", "", sizes, mode="linear")
        case "DEPTH_TO_SPACE":
            return graph.add("DepthToSpace", first, blocksize=after[1] // before[1], mode="DCR")
        case "RESHAPE":
            result = graph.reshape(_permuted(graph, first, before, _CHANNELS_LAST), *after)
            return _permuted(graph, result, after, _CHANNELS_FIRST)
        case "CONCATENATION" if len(after) != 4:
            return graph.add("Concat", *inputs, axis=_options(operator, tflite.ConcatenationOptions).Axis())
        case "Landmarks2TransformMatrix":
            settings = flexbuffers.Loads(operator.CustomOptionsAsNumpy().tobytes())
            graph.metadata[f"patch_{len(graph.metadata)}"] = json.dumps(settings["subset_idxs"])
            return attention.landmarks_to_matrix(graph, first, settings)
        case "TransformTensorBilinear":
            return attention.sample_patch(graph, first, inputs[1], before[1], after[1])
        case "TransformLandmarks":
            return attention.transform_landmarks(graph, first, inputs[1])
    raise NotImplementedError(f"Cannot convert {kind} from shape {before} to {after}.")


def _options(operator: tflite.Operator, kind: type) -> Any:
    options, table = kind(), operator.BuiltinOptions()
    options.Init(table.Bytes, table.Pos)
    return options


def _window(options: Any) -> dict[str, Any]:
    # Given zeros instead of "VALID", onnxruntime folds a Pad into the convolution after it.
    padding = {"auto_pad": "SAME_UPPER"} if options.Padding() == tflite.Padding.SAME else {"pads": [0] * 4}
    return {"strides": [options.StrideH(), options.StrideW()], **padding}


def _activated(graph: Graph, value: str, options: Any) -> str:
    rectified = options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU
    return graph.add("Relu", value) if rectified else value


def _permuted(graph: Graph, value: Value, shape: list[int], order: list[int]) -> Value:
    return graph.add("Transpose", value, perm=order) if len(shape) == 4 else value


def _prelu(graph: Graph, value: str, slopes: np.ndarray) -> str:
    """``a x + (1 - a) relu(x)`` as convolutions: onnxruntime's own PRelu makes the meshes 4 times slower."""
    slopes = slopes.astype(np.float32).reshape(-1, 1, 1, 1)
    leak = graph.add("Conv", value, slopes, group=len(slopes))
    return graph.add("Add", leak, graph.add("Conv", graph.add("Relu", value), 1 - slopes, group=len(slopes)))
