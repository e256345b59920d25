"""The 478-point face mesh: 468 points of skin, then each iris's centre and rim."""

import json
import math
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from au_pipeline.faces.face import Face
from au_pipeline.faces.models import network
from au_pipeline.faces.region import Region

_SIZE = 192
_SKIN_POINTS = 468
_OUTER_EYE_CORNERS = [33, 263]
_EYELID_POINTS = 16


@dataclass(frozen=True)
class MeshFit:
    """A mesh in picture pixels, and the probability that there is a face under it."""

    mesh: np.ndarray
    presence: float

    @property
    def shows_face(self) -> bool:
        return self.presence >= 0.5

    @cached_property
    def region(self) -> Region:
        """Where to look for this face again."""
        return Region.around_face(self._corners, self.mesh[_OUTER_EYE_CORNERS, :2])

    def as_face(self, track: int) -> Face:
        low, high = self._corners
        return Face(track, self.presence, np.concatenate([low, high - low]), self.mesh)

    @cached_property
    def _corners(self) -> np.ndarray:
        skin = self.mesh[:_SKIN_POINTS, :2]
        return np.stack([skin.min(axis=0), skin.max(axis=0)])


def fit_mesh(picture: np.ndarray, region: Region) -> MeshFit:
    """Run the attention mesh, which refines the lips and eyes, on a region."""
    pixels = region.sample(picture, _SIZE, cv2.BORDER_REPLICATE)
    skin, *patches, left_iris, right_iris, logit = network("attention_mesh").run(None, {"pixels": pixels})
    mesh = np.empty((478, 3), np.float32)
    mesh[:_SKIN_POINTS] = skin.reshape(-1, 3)
    for indices, points in zip(_patch_indices(), patches, strict=True):
        mesh[indices, :2] = points.reshape(-1, 2)
    mesh[_SKIN_POINTS:, :2] = np.concatenate([left_iris, right_iris]).reshape(-1, 2)
    # The network gives irises no depth, so each takes that of its eyelids.
    mesh[_SKIN_POINTS:, 2] = np.repeat([mesh[eye[:_EYELID_POINTS], 2].mean() for eye in _patch_indices()[1:]], 5)
    mesh[:, :2] = region.to_picture(mesh[:, :2], _SIZE)
    mesh[:, 2] *= region.side / _SIZE
    return MeshFit(mesh, (1 + math.tanh(logit.item() / 2)) / 2)


def second_opinion(picture: np.ndarray, region: Region) -> float:
    """The plain mesh's log-odds that a region shows a face. The attention mesh also believes in lettering."""
    pixels = region.sample(picture, _SIZE, cv2.BORDER_REPLICATE)
    _, logit = network("plain_mesh").run(None, {"pixels": pixels})
    return logit.item()


@cache
def _patch_indices() -> list[np.ndarray]:
    """The mesh points of the lips, the image-left eye and the image-right eye."""
    metadata = network("attention_mesh").get_modelmeta().custom_metadata_map
    return [np.array(json.loads(metadata[f"patch_{patch}"])) for patch in range(3)]
