"""The columns of the predict table, and the rows that fill them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from au_pipeline.bundle.manifest import Manifest
from au_pipeline.faces.face import Face
from au_pipeline.faces.pose import head_pose
from au_pipeline.media.video import Frame
from au_pipeline.shape.landmarks import landmarks_68

_FACE_COLUMNS = ("confidence", "box_x", "box_y", "box_width", "box_height", "pitch", "yaw", "roll")


class Columns:
    """A row is a float64 vector of every column but ``input``, with NaN for an empty cell."""

    def __init__(self, manifest: Manifest, landmarks: bool) -> None:
        self._thresholds = np.array([manifest.thresholds[au] for au in manifest.outputs])
        self._landmarks = landmarks
        types = {"frame": pa.int64(), "timestamp": pa.float64(), "face_id": pa.int32(), "success": pa.int8()}
        types |= dict.fromkeys(_FACE_COLUMNS, pa.float32())
        types |= dict.fromkeys(manifest.outputs, pa.float32())
        types |= {f"{au}_present": pa.int8() for au in manifest.outputs}
        if landmarks:
            types |= {f"{axis}_{point}": pa.float32() for axis in "xy" for point in range(68)}
        self.width = len(types)
        self.schema = pa.schema({"input": pa.string()} | types)

    def face_row(self, frame: Frame, face: Face, probabilities: np.ndarray) -> np.ndarray:
        keys = (frame.index, frame.timestamp, face.track, 1)
        geometry = (face.confidence, *face.box, *head_pose(face.mesh))
        points = landmarks_68(face.mesh).T.ravel() if self._landmarks else ()
        return np.concatenate([keys, geometry, probabilities, probabilities >= self._thresholds, points])

    def faceless_row(self, frame: Frame) -> np.ndarray:
        row = np.full(self.width, np.nan)
        row[:4] = frame.index, frame.timestamp, np.nan, 0
        return row

    def has_face(self, row: np.ndarray) -> bool:
        return bool(row[self.schema.get_field_index("success") - 1])

    def table(self, inputs: Sequence[str], rows: Sequence[np.ndarray]) -> pa.Table:
        """Rows as a table, each beside the name of its input."""
        # A file's name need not be valid text.
        names = [name.encode(errors="backslashreplace").decode() for name in inputs]
        cells = [pa.array(column, from_pandas=True) for column in np.reshape(rows, (-1, self.width)).T]
        return pa.table([names, *cells], names=self.schema.names).cast(self.schema)
