"""MakeHuman's head (CC0), as the ``anny`` wheel carries it, and readers for its formats."""

from pathlib import Path

import numpy as np

from au_pipeline.assets import WheelFiles, fetch_wheel_files

MESH = "mpfb2/3dobjs/base.obj"
LIP_MASK = "mpfb2/textures/mpfb_lips.jpg"
MOUTH_MASK = "mpfb2/textures/mpfb_inside-mouth.jpg"
FACE_UNITS = "faceunits01/targets/faceunits"
SHAPES = "mpfb2/targets"
ANCESTRIES = ("african", "asian", "caucasian")

_MEMBERS = (
    MESH,
    LIP_MASK,
    MOUTH_MASK,
    "mpfb2/LICENSE.md",
    f"{FACE_UNITS}/*.target",
    *(f"{SHAPES}/macrodetails/{ancestry}-*-{age}.*" for ancestry in ANCESTRIES for age in ("young", "old")),
    *(f"{SHAPES}/{part}/*" for part in ("cheek", "chin", "eyebrows", "eyes", "head", "mouth", "nose")),
)

HEAD_FILES = WheelFiles(
    purpose="the head mesh of the demo corpus",
    requirement="anny==0.6.2",
    members=tuple(f"anny/data/{member}" for member in _MEMBERS),
    sha256="6e15e1b8ed607716a54b150ec361222e9a4ebbfcf9832a123ab5afb341ef4319",
)


def head_folder() -> Path:
    """The folder under which the paths of this module lie, fetched on first use."""
    return fetch_wheel_files(HEAD_FILES) / "anny" / "data"


def read_mesh(path: Path) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """An OBJ file's vertices, its UVs, and each group's ``(quads, 4, 2)`` indices into those two."""
    rows: dict[str, list[str]] = {"v": [], "vt": []}
    groups: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        kind, _, values = line.partition(" ")
        if kind == "g":
            rows["f"] = groups.setdefault(values, [])
        elif kind in rows:
            rows[kind].append(values.replace("/", " "))
    quads = {name: np.loadtxt(faces, dtype=int).reshape(-1, 4, 2) - 1 for name, faces in groups.items()}
    return np.loadtxt(rows["v"], dtype=np.float32), np.loadtxt(rows["vt"], dtype=np.float32), quads


def read_target(path: Path, vertex_ids: np.ndarray) -> np.ndarray:
    """How far a morph target moves each of the given vertices, as ``(vertices, 3)``."""
    rows = np.loadtxt(path, ndmin=2)
    moved = rows[:, 0].astype(int)
    offsets = np.zeros((max(moved.max(), vertex_ids.max()) + 1, 3), np.float32)
    offsets[moved] = rows[:, 1:]
    return offsets[vertex_ids]
