"""A picture of each tracked face, by which a user can tell who has which id."""

import cv2

from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.faces.face import Face
from au_pipeline.faces.pose import head_pose
from au_pipeline.media.video import Frame

_PORTRAIT = CropRecipe(160, 0.25)
_WORTHWHILE_GAIN = 1.05


class Thumbnails:
    """Keeps each face's largest, most frontal view, as JPEG bytes by id."""

    def __init__(self) -> None:
        self.jpegs: dict[int, bytes] = {}
        self._merits: dict[int, float] = {}

    def see(self, frame: Frame, faces: list[Face]) -> None:
        for face in faces:
            merit = face.size * face.confidence / (1 + abs(head_pose(face.mesh)[:2]).sum() / 45)
            if merit > _WORTHWHILE_GAIN * self._merits.get(face.track, 0):
                portrait = _PORTRAIT.cut(frame.picture, _PORTRAIT.align(face.mesh))
                self._merits[face.track] = merit
                self.jpegs[face.track] = cv2.imencode(".jpg", portrait[..., ::-1])[1].tobytes()
