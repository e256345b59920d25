"""Files of 68 facial landmarks: a user's ``.pts`` and ``.npy``, and those of CK+, DISFA and AFEW-VA."""

import json
import re
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from au_pipeline.errors import UserError

LANDMARK_SUFFIXES = (".pts", ".npy")
SHAPE = (68, 2)
MAX_PTS_BYTES = 1_000_000


def read_landmarks(path: Path, frames: np.ndarray) -> np.ndarray:
    """The landmarks of ``frames``, (len(frames), 68, 2), with the top-left pixel's centre at (0, 0)."""
    readers = {".pts": _read_pts, ".npy": _read_npy, ".txt": _read_txt, ".mat": _read_mat, ".json": _read_json}
    if (read := readers.get(path.suffix.lower())) is None:
        raise UserError(f"{path} is not a landmark file. Give a .pts or .npy file.")
    frames = np.asarray(frames, dtype=np.int64)
    try:
        shapes = read(path, frames)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{path} does not hold the corpus's landmarks ({error}). Copy it again, or use the face mesh's with "
            "the parameter corpus.use_landmarks=false."
        ) from None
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


def _read_txt(path: Path, frames: np.ndarray) -> np.ndarray:
    return np.broadcast_to(np.loadtxt(path).reshape(SHAPE), (len(frames), *SHAPE))


def _read_mat(path: Path, frames: np.ndarray) -> np.ndarray:
    """DISFA's 66 points lack the inner mouth corners, which are put just inside the outer ones."""
    from scipy.io import matlab

    try:
        points = matlab.loadmat(str(path))["pts"].reshape(66, 2) - 1.0  # MATLAB counts pixels from 1
    except (matlab.MatReadError, NotImplementedError, IndexError) as error:
        raise ValueError(error) from None
    corners = 0.9 * points[[48, 54]] + 0.1 * points[[54, 48]]
    return np.broadcast_to(np.insert(points, [60, 63], corners, axis=0), (len(frames), *SHAPE))


def read_clip_json(path: Path) -> tuple[str, dict[int, Any]]:
    """An AFEW-VA clip's actor, or "", and its landmarks by frame."""
    try:
        clip = json.loads(path.read_bytes())
        return str(clip.get("actor", "")), {int(name): frame["landmarks"] for name, frame in clip["frames"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        form = '{"frames": {"00000": {"landmarks": [[x, y], ...]}}}'
        raise UserError(f"{path} is not of the form {form} ({error!r}). Copy it again from its source.") from None


def _read_json(path: Path, frames: np.ndarray) -> np.ndarray:
    shapes = read_clip_json(path)[1]
    return np.array([shapes[frame] for frame in frames], float).reshape(len(frames), *SHAPE)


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
