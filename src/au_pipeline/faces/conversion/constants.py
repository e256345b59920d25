"""The constants of a TensorFlow Lite model, as dense arrays."""

import numpy as np
import tflite
from flatbuffers.table import Table

_TYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}
_INDEX_VECTORS = {
    tflite.SparseIndexVector.Int32Vector: tflite.Int32Vector,
    tflite.SparseIndexVector.Uint16Vector: tflite.Uint16Vector,
    tflite.SparseIndexVector.Uint8Vector: tflite.Uint8Vector,
}


def shape_of(tensor: tflite.Tensor) -> list[int]:
    return [tensor.Shape(axis) for axis in range(tensor.ShapeLength())]


def read_constant(model: tflite.Model, tensor: tflite.Tensor) -> np.ndarray:
    """A tensor's stored values. Sparse ones are compressed rows over the last axis."""
    values = model.Buffers(tensor.Buffer()).DataAsNumpy().view(_TYPES[tensor.Type()])
    shape = shape_of(tensor)
    if (sparsity := tensor.Sparsity()) is None:
        return values.reshape(shape)
    last_axis = sparsity.DimMetadata(len(shape) - 1)
    row_starts = _indices(last_axis.ArraySegmentsType(), last_axis.ArraySegments())
    columns = _indices(last_axis.ArrayIndicesType(), last_axis.ArrayIndices())
    dense = np.zeros((len(row_starts) - 1, shape[-1]), values.dtype)
    dense[np.repeat(np.arange(len(dense)), np.diff(row_starts)), columns] = values
    return dense.reshape(shape)


def _indices(kind: int, table: Table) -> np.ndarray:
    vector = _INDEX_VECTORS[kind]()
    vector.Init(table.Bytes, table.Pos)
    return vector.ValuesAsNumpy().astype(np.int64)
