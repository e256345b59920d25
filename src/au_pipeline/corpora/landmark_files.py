"""Files of 68 facial landmarks: 300-W's ``.pts``, and ``.npy`` with a shape for each video frame."""

import re
from pathlib import Path
from tokenize import TokenError

import numpy as np

from au_pipeline.errors import UserError

LANDMARK_SUFFIXES = (".pts", ".npy")
SHAPE = (68, 2)
MAX_PTS_BYTES = 1_000_000


def read_landmarks(path: Path, frames: np.ndarray) -> np.ndarray:
    """The landmarks of ``frames``, (len(frames), 68, 2), with the top-left pixel's centre at (0, 0)."""
    suffix = path.suffix.lower()
    if suffix not in LANDMARK_SUFFIXES:
        raise UserError(f"{path} is not a landmark file. Give a .pts or .npy file.")
    frames = np.asarray(frames, dtype=np.int64)
    try:
        shapes = _read_pts(path, frames) if suffix == ".pts" else _read_npy(path, frames)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    with np.errstate(over="ignore"):
        shapes = np.array(shapes, dtype=np.float32)
    finite = np.isfinite(shapes).all(axis=(1, 2))
    if not finite.all():
        raise UserError(
            f"{path}: the landmarks of frame {frames[finite.argmin()]} are not all finite numbers. "
            "Correct them, or name no landmarks for that frame."
        )
    return shapes


def _read_pts(path: Path, frames: np.ndarray) -> np.ndarray:
    if len(np.unique(frames)) > 1:
        raise UserError(
            f"{path} holds one shape but is given for several frames. "
            "Give each frame its own .pts file, or the video one .npy file."
        )
    damaged = UserError(f"{path} is not a .pts file. It needs 68 lines of 'x y' between {{ and }}, as UTF-8.")
    if path.stat().st_size > MAX_PTS_BYTES:
        raise damaged
    try:
        body = re.fullmatch(r"[^{}]*\{([^{}]*)\}\s*", path.read_text(encoding="utf-8-sig"))
        if body is None:
            raise damaged
        lines = [line.split() for line in body[1].splitlines() if line.strip()]
        points = np.array([(float(x), float(y)) for x, y in lines])
    except ValueError:
        raise damaged from None
    if points.shape != SHAPE:
        raise UserError(f"{path} has {len(points)} points. Give the 68 points of the 300-W scheme.")
    return np.broadcast_to(points - 1, (len(frames), *SHAPE))  # 300-W counts pixels from 1


def _read_npy(path: Path, frames: np.ndarray) -> np.ndarray:
    try:
        # Unlike numpy.load, this accepts neither a pickle nor an archive.
        shapes = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, SyntaxError, TokenError):
        raise UserError(f"{path} is damaged, or is not an array of numbers. Save it with numpy.save.") from None
    if shapes.shape[1:] != SHAPE or shapes.dtype.kind not in "fiu":
        raise UserError(f"{path} holds {shapes.dtype} of shape {shapes.shape}. Save numbers of shape (frames, 68, 2).")
    outside = (frames < 0) | (frames >= len(shapes))
    if outside.any():
        raise UserError(
            f"{path} has {len(shapes)} shapes, so none for frame {frames[outside][0]} (counted from 0). "
            "Save a shape for every frame of the video."
        )
    return shapes[frames]
