"""What a model is shown of each frame's faces."""

from collections.abc import Collection

from au_pipeline.bundle.model import FaceView, Past
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.faces.cutting import cut_face
from au_pipeline.faces.face import Face
from au_pipeline.media.video import Frame
from au_pipeline.shape.landmarks import landmarks_68


class Viewer:
    """For one input. A face that is missing from a frame loses its past, so no clip spans a lost track."""

    def __init__(self, recipes: Collection[CropRecipe]) -> None:
        self._recipes = recipes
        self._pasts: dict[int, Past] = {}

    def views(self, frame: Frame, faces: list[Face]) -> list[FaceView]:
        self._pasts = {face.track: self._pasts.get(face.track, {}) for face in faces}
        return [
            FaceView(
                {recipe: cut_face(recipe, frame.picture, face.mesh) for recipe in self._recipes},
                landmarks_68(face.mesh),
                frame.timestamp,
                self._pasts[face.track],
            )
            for face in faces
        ]
