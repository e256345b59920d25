"""What `predict` makes of photographs: as they are, changed, and filmed while nothing moves."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION
from au_pipeline.bundle.model import FaceView, Model
from au_pipeline.crops.recipe import Cut
from au_pipeline.crops.store import CropStore
from au_pipeline.ensembles.open_model.evidence import PRESENT
from au_pipeline.ensembles.open_model.examples.shards import RECIPE, landmarks_of
from au_pipeline.ensembles.open_model.examples.targets import TARGETS
from au_pipeline.errors import UserError
from au_pipeline.inference.detector import Detector
from au_pipeline.media.frames import read_frames
from au_pipeline.media.pictures import read_picture
from au_pipeline.progress import track

Change = Callable[[np.ndarray], np.ndarray]

CHANGES: dict[str, Change] = {
    "mirrored": lambda picture: cv2.flip(picture, 1),
    "darkened": lambda picture: cv2.convertScaleAbs(picture, alpha=0.4),
    "grey": lambda picture: cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY),
    "noisy": lambda picture: _webcam_frame(np.random.default_rng(0), picture),  # the yardstick for the others
}
_PICTURES_AT_ONCE = 32
# A webcam on a still face: its picture's height, its noise in grey levels, and its tremor in pixels.
_HEIGHT, _NOISE, _TREMOR, _FRAMES = 360, 3, 0.3, 30


def read_faces(detector: Detector, photographs: pd.DataFrame, title: str, change: Change = np.asarray) -> pd.DataFrame:
    """A row for each photograph's largest face, with zeros where none is found. A ``frame`` picks one of a video."""
    sources = list(zip(photographs["path"], photographs.get("frame", [np.nan] * len(photographs)), strict=True))
    starts, tables = range(0, len(sources), _PICTURES_AT_ONCE), []
    for start in track(starts, title, len(starts)):
        pictures = [change(_picture(*source)) for source in sources[start : start + _PICTURES_AT_ONCE]]
        tables.append(detector.detect(pictures).drop_duplicates("input"))
    faces = pd.concat(tables).set_axis(photographs.index)
    numbers = faces[["success", *TARGETS, *PRESENT]].astype(float).fillna(0)
    return numbers.assign(person=photographs["person"], expression=faces[EXPRESSION].fillna(""))


def film_still_faces(detector: Detector, photographs: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The first face's rows in a second of video made from each photograph."""
    rng, tables = np.random.default_rng(seed), []
    for path in track(photographs["path"], "Still faces", len(photographs)):
        picture = read_picture(path)
        scale = min(1, _HEIGHT / len(picture))
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        table = detector.detect(np.stack([_webcam_frame(rng, picture) for _ in range(_FRAMES)]))
        tables.append(table[table["face_id"] == 0].assign(input=path))
    return pd.concat(tables, ignore_index=True)


def read_examples(model: Model, examples: pd.DataFrame, shards: Path) -> pd.DataFrame:
    """The outputs for stored crops."""
    stored = zip(CropStore(shards).each(examples), landmarks_of(examples), strict=True)
    values = [model.predict([FaceView({RECIPE: Cut(crop, np.eye(2, 3))}, points)])[0] for crop, points in stored]
    return pd.DataFrame(values, examples.index, model.manifest.outputs)


def _picture(path: str, frame: float) -> np.ndarray:
    if np.isnan(frame):
        return read_picture(path)
    for decoded in read_frames(Path(path)):
        if decoded.index == frame:
            return decoded.picture
    raise UserError(f"The checking labels name frame {frame:.0f} of {path}, which has fewer frames.")


def _webcam_frame(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    shift = np.column_stack([np.eye(2), rng.normal(0, _TREMOR, 2)])
    shaken = cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return cv2.add(shaken, _NOISE * rng.standard_normal(shaken.shape, np.float32), dtype=cv2.CV_8U)
