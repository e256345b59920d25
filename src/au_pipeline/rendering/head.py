"""The average head, from which every person is made. Lengths are decimetres, as in MakeHuman."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from au_pipeline.rendering import head_files
from au_pipeline.rendering.geometry import split_quads

_GROUPS = {
    "skin": "body",
    "upper_teeth": "helper-upper-teeth",
    "lower_teeth": "helper-lower-teeth",
    "tongue": "helper-tongue",
    "left_eye": "helper-l-eye",
    "right_eye": "helper-r-eye",
}


@dataclass(frozen=True)
class Head:
    """Head, neck and shoulders. ``parts``, ``lips`` and ``mouth`` are masks over the vertices."""

    vertices: np.ndarray
    vertex_ids: np.ndarray  # in MakeHuman's whole body
    triangles: np.ndarray  # all but the eyes, which only mark where the eyeballs go
    skin_triangles: np.ndarray
    parts: dict[str, np.ndarray]
    lips: np.ndarray
    mouth: np.ndarray


@cache
def average_head() -> Head:
    """Read the head, once a process."""
    folder = head_files.head_folder()
    vertices, uvs, groups = head_files.read_mesh(folder / head_files.MESH)
    in_view = (vertices[:, 1] > 4.9) & (np.abs(vertices[:, 0]) < 2.2)
    quads = {part: groups[name][in_view[groups[name][..., 0]].all(1)] for part, name in _GROUPS.items()}
    ids = np.unique(np.concatenate(list(quads.values()))[..., 0])
    local = {part: np.searchsorted(ids, corners[..., 0]) for part, corners in quads.items()}

    def painted(mask_file: str) -> np.ndarray:
        mask = cv2.imdecode(np.fromfile(folder / mask_file, np.uint8), cv2.IMREAD_GRAYSCALE)
        assert mask is not None
        u, v = (uvs[quads["skin"][..., 1].ravel()] * (len(mask) - 1)).round().astype(int).T
        values = np.zeros(len(ids), np.float32)
        np.maximum.at(values, local["skin"].ravel(), mask[::-1][v, u] / 255)
        return values

    return Head(
        vertices=vertices[ids],
        vertex_ids=ids,
        triangles=split_quads(np.concatenate([local[part] for part in local if "eye" not in part])),
        skin_triangles=split_quads(local["skin"]),
        parts={part: np.isin(np.arange(len(ids)), corners) for part, corners in local.items()},
        lips=painted(head_files.LIP_MASK),
        mouth=painted(head_files.MOUTH_MASK),
    )


@cache
def target(pattern: str) -> np.ndarray:
    """The summed offsets of the morph targets that match a glob, so that ``*`` can name both sides."""
    paths = sorted(head_files.head_folder().glob(pattern))
    return np.stack([head_files.read_target(path, average_head().vertex_ids) for path in paths]).sum(0)


def face_unit(name: str) -> np.ndarray:
    """The offsets of an ARKit face unit, on both sides."""
    return target(f"{head_files.FACE_UNITS}/{name}*.target")


def shape_target(name: str) -> np.ndarray:
    """The offsets of one of MakeHuman's modelling targets."""
    return target(f"{head_files.SHAPES}/{name}.target.gz")
