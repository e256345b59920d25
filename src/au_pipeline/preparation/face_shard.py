"""A shard of faces: a folder with ``meshes.npy``, and ``faces.npz`` with ``found``, ``boxes`` and picture ``sizes``."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

MESH_SHAPE = (478, 3)
_MESHES_AT_ONCE = 2000


def write_faces(shard: Path, boxes: np.ndarray, sizes: np.ndarray, meshes: Iterable[bytes]) -> None:
    """A frame with no face has NaN for its box and float32 mesh."""
    shard.mkdir()
    np.savez(shard / "faces.npz", found=~np.isnan(boxes[:, 0]), boxes=boxes, sizes=sizes)
    with (shard / "meshes.npy").open("wb") as file:
        header = {"descr": np.dtype(np.float32).str, "fortran_order": False, "shape": (len(boxes), *MESH_SHAPE)}
        np.lib.format.write_array_header_1_0(file, header)
        file.writelines(meshes)


def read_faces(shard: Path, name: str) -> np.ndarray:
    with np.load(shard / "faces.npz") as faces:
        return faces[name]


def read_meshes(shard: Path) -> Iterator[np.ndarray]:
    """Each frame's mesh in turn. An hour of video has 600 MB of them, so only a block is held."""
    for start in range(0, len(read_faces(shard, "found")), _MESHES_AT_ONCE):
        yield from np.array(np.load(shard / "meshes.npy", mmap_mode="r")[start : start + _MESHES_AT_ONCE])
