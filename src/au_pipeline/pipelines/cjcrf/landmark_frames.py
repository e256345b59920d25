"""Frames with their landmarks, for the methods that learn from shapes."""

import numpy as np
import pandas as pd

from au_pipeline.errors import UserError
from au_pipeline.facs import au_columns
from au_pipeline.methods.cjcrf.method import LANDMARKS


def coded_with_shapes(frames: pd.DataFrame, landmarks: np.ndarray, fold: str) -> pd.DataFrame:
    """Those of a fold's frames that have an AU label and ``(68, 2)`` landmarks, with these as a column."""
    usable = np.isfinite(landmarks).all(axis=(1, 2)) & frames[au_columns(frames)].notna().any(axis=1)
    if empty := {"train", "validation"} - set(frames["part"][usable]):
        raise UserError(
            f"No coded frame of fold {fold}'s {min(empty)} people has landmarks: no face was found in them, and the "
            "corpus has none of its own. Check that their files show a face, or remove them from the table."
        )
    kept = frames.loc[usable, ["person", "part", "shard", "slot", *au_columns(frames)]]
    return kept.assign(**{LANDMARKS: list(landmarks[usable])})
