"""Landmark error as a share of the distance between the pupils."""

from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.evaluation.metrics import mean_over_people

ERROR = "landmark_error"

_EYES = slice(36, 42), slice(42, 48)
_LIMITS = [step / 500 for step in range(101)]


def pupil_distance(landmarks: np.ndarray) -> np.ndarray:
    """For ``(faces, 68, 2)`` landmarks. They have no pupil, so the middle of each eye's known points stands for it."""
    one, other = (np.nanmean(landmarks[:, eye], axis=1) for eye in _EYES)
    return np.linalg.norm(one - other, axis=1)


def landmark_error(shapes: np.ndarray, truth: np.ndarray, pupils: np.ndarray) -> np.ndarray:
    """Each face's mean distance from its true points, over its pupil distance."""
    return np.linalg.norm(shapes - truth, axis=-1).mean(axis=-1) / pupils


def score_landmarks(errors: np.ndarray, subjects: np.ndarray, seed: int) -> dict[str, Any]:
    """From ``(frames, stages + 1)`` errors: each stage's mean over people, and the last one's cumulative curve."""
    by_person = pd.DataFrame(errors).groupby(subjects).mean()
    stages = [mean_over_people(by_person[stage].to_frame(ERROR), seed) for stage in by_person]
    shares = np.searchsorted(np.sort(errors[:, -1]), _LIMITS, "right") / max(len(errors), 1)
    return {"frames": len(errors), "per_stage": stages, "cumulative": {"error": _LIMITS, "share": shares.tolist()}}
