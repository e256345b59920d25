"""One call from a video, a picture or a folder to a table of action units."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from au_pipeline.bundle.model import Model
from au_pipeline.errors import UserError
from au_pipeline.faces.face import Face
from au_pipeline.faces.finding import find_faces
from au_pipeline.faces.models import prepare_face_models
from au_pipeline.faces.tracking import track_faces
from au_pipeline.inference.columns import Columns
from au_pipeline.inference.inputs import media_files
from au_pipeline.media.pictures import picture_from_array
from au_pipeline.media.video import Frame

if TYPE_CHECKING:
    import pandas as pd

Source = str | Path | np.ndarray


class Detector:
    """Finds faces and scores their action units with a model bundle.

    >>> faces = Detector.load("models/piap_df").detect("interview.mp4")  # doctest: +SKIP
    >>> smiling = faces[faces["AU12_present"] == 1]  # doctest: +SKIP
    """

    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def load(cls, model: str | Path | None = None) -> "Detector":
        """Open the bundle in the folder ``model``, and fetch the face models if this is their first use."""
        if model is None:
            raise UserError(
                "No model was given, and none ships with this release. Train one with `make run`, then give "
                "the model folder that it prints: `--model DIR`, or `Detector.load(DIR)`."
            )
        detector = cls(Model(Path(model).expanduser()))
        prepare_face_models()
        return detector

    def detect(self, path_or_array: Source, *, landmarks: bool = False) -> "pd.DataFrame":
        """A row for each face in each frame, and one with ``success`` 0 for a frame that has none.

        A path names a video, a picture, or a folder of them. An array is one picture, in RGB bytes.
        """
        import pandas as pd

        sources: list[tuple[str, Source]]
        if isinstance(path_or_array, np.ndarray):
            sources = [("array", path_or_array)]
        else:
            sources = [(str(file), file) for file in media_files([Path(path_or_array).expanduser()])]
        columns = Columns(self.model.manifest, landmarks)
        names, rows = [], []
        for name, source in sources:
            for frame_rows in self.rows_by_frame(source, columns):
                names += [name] * len(frame_rows)
                rows += frame_rows
        nullable = {pa.int8(): pd.Int8Dtype(), pa.int32(): pd.Int32Dtype()}
        return columns.table(names, rows).to_pandas(types_mapper=nullable.get)

    def rows_by_frame(self, source: Source, columns: Columns) -> Iterator[list[np.ndarray]]:
        """The rows of one file or array, a frame at a time."""
        for frame, faces in _frames_with_faces(source):
            if faces:
                scored = zip(faces, self._score(frame.picture, faces), strict=True)
                yield [columns.face_row(frame, face, probabilities) for face, probabilities in scored]
            else:
                yield [columns.faceless_row(frame)]

    def _score(self, picture: np.ndarray, faces: list[Face]) -> np.ndarray:
        crops = {
            recipe: np.stack([recipe.cut(picture, recipe.align(face.mesh)) for face in faces])
            for recipe in self.model.recipes
        }
        return self.model.predict(crops)


def _frames_with_faces(source: Source) -> Iterator[tuple[Frame, list[Face]]]:
    if isinstance(source, np.ndarray):
        picture = picture_from_array(source)
        yield Frame(0, 0.0, picture), find_faces(picture)
    else:
        yield from track_faces(source)
