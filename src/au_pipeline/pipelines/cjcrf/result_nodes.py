"""What comes of the trained cascades: probabilities, landmark errors and bundle parts."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from au_pipeline.bundle.cascade_runner import cascade_part, landmark_columns
from au_pipeline.evaluation.landmarks import landmark_error, pupil_distance, score_landmarks
from au_pipeline.methods.cjcrf.method import Cjcrf
from au_pipeline.pipelines.shared.bundling import Export
from au_pipeline.pipelines.shared.by_fold import Trainings
from au_pipeline.pipelines.shared.prediction import each_fold, probability_table
from au_pipeline.pipelines.shared.recutting import on_crops, true_landmarks

# The test frames, and their (frames, stages + 1, points, 2) shapes.
Fitted = tuple[pd.DataFrame, np.ndarray]


def predict(
    method: Cjcrf, cascades: Trainings, frames: pd.DataFrame, crops: pd.DataFrame, title: str = "Folds"
) -> tuple[pd.DataFrame, Fitted]:
    tables, tested, shapes = [], [], []
    for cascade, rows in each_fold(on_crops(frames, crops), cascades, title):
        stages, probabilities = method.run(cascade, rows)
        is_test = (rows["part"] == "test").to_numpy()
        tables.append(probability_table(rows, probabilities, cascade.outputs))
        tested.append(rows[is_test])
        shapes.append(stages[is_test])
    return pd.concat(tables, ignore_index=True), (pd.concat(tested), np.concatenate(shapes))


def score_shapes(method: Cjcrf, fitted: Fitted, shards: Path) -> dict[str, Any]:
    """The findings: landmark errors, and whose landmarks they are measured from."""
    (frames, shapes), points = fitted, method.settings.points
    truth, from_mesh = true_landmarks(frames, shards)
    known = np.isfinite(truth).all(axis=(1, 2))
    truth, from_mesh = truth[known], from_mesh[known]
    errors = landmark_error(shapes[known], truth[:, None, points], pupil_distance(truth)[:, None])
    scores = score_landmarks(errors, frames["subject"].to_numpy()[known], method.seed)
    first, *_, last = scores["per_stage"]
    return {
        "mean": last | {f"start_{name}": value for name, value in first.items()},
        "landmarks": scores | {"points": points, "frames_from_mesh": int(from_mesh.sum())},
        "notes": [_error_note(first, last), *_truth_notes(from_mesh)],
    }


def _error_note(first: dict[str, Any], last: dict[str, Any]) -> str:
    if last["landmark_error"] is None:
        return "No test frame has landmarks to measure an error from."
    return (
        f"Landmark error is {last['landmark_error']:.1%} of the pupil distance, "
        f"from {first['landmark_error']:.1%} at the starting shape."
    )


def _truth_notes(from_mesh: np.ndarray) -> list[str]:
    where = "" if from_mesh.all() else f" for {from_mesh.sum():,} of the {len(from_mesh):,} test frames"
    note = (
        f"The corpus's own landmarks are missing or not used{where}, so the face mesh's stand for the truth. There "
        "the error is a distance from the mesh, which has errors of its own."
    )
    return [note] if from_mesh.any() else []


def export(method: Cjcrf, cascades: Trainings) -> dict[str, Export]:
    settings, exports = method.settings, {}
    for fold, cascade in cascades.items():
        part = cascade_part(settings.recipe, cascade.outputs, settings.points)
        files = {part.file: method.file(cascade).read_bytes()}
        exports[fold] = Export("cjcrf", [part], files, cascade.people_seen, landmark_columns(settings.points))
    return exports
