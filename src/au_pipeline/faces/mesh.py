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
_IRIS_POINTS = 5
_OUTER_EYE_CORNERS = np.array([33, 263])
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
        skin = self.mesh[:_SKIN_POINTS, :2].T.copy()  # numpy is several times as fast along rows
        return np.array([skin.min(axis=1), skin.max(axis=1)])


def fit_mesh(picture: np.ndarray, region: Region) -> MeshFit:
    """Run the attention mesh, which refines the lips and eyes, on a region."""
    pixels = region.sample(picture, _SIZE, cv2.BORDER_REPLICATE)
    *points, logit = network("attention_mesh").run(None, {"pixels": pixels})
    places, eyelids = _layout()
    values = np.concatenate(points, axis=None)
    mesh = values.take(places)
    # The network gives irises no depth, so each takes that of its eyelids.
    mesh[_SKIN_POINTS:, 2] = (values.take(eyelids).sum(axis=1) / _EYELID_POINTS).repeat(_IRIS_POINTS)
    mesh[:, :2] = region.to_picture(mesh[:, :2], _SIZE)
    mesh[:, 2] *= region.side / _SIZE
    return MeshFit(mesh, (1 + math.tanh(logit.item() / 2)) / 2)


def second_opinion(picture: np.ndarray, region: Region) -> float:
    """The plain mesh's log-odds that a region shows a face. The attention mesh also believes in lettering."""
    pixels = region.sample(picture, _SIZE, cv2.BORDER_REPLICATE)
    _, logit = network("plain_mesh").run(None, {"pixels": pixels})
    return logit.item()


@cache
def _layout() -> tuple[np.ndarray, np.ndarray]:
    """Where the mesh's coordinates, and each eye's eyelid depths, are among the network's joined outputs.

    Those are the skin, then finer x and y for the lips, the image-left and the image-right eye, and the irises.
    """
    metadata = network("attention_mesh").get_modelmeta().custom_metadata_map
    lips, *eyes = (json.loads(metadata[f"patch_{patch}"]) for patch in range(3))
    refined = [*lips, *eyes[0], *eyes[1], *range(_SKIN_POINTS, _SKIN_POINTS + 2 * _IRIS_POINTS)]
    places = np.arange(3 * (_SKIN_POINTS + 2 * _IRIS_POINTS)).reshape(-1, 3)
    places[refined, :2] = 3 * _SKIN_POINTS + np.arange(2 * len(refined)).reshape(-1, 2)
    return places, np.array([places[eye[:_EYELID_POINTS], 2] for eye in eyes])
