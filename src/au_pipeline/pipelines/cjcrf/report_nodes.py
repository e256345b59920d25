"""CJCRF's report, and the local page of faces."""

from typing import Any

import numpy as np

from au_pipeline.methods.cjcrf.constraint import dreamt_aus
from au_pipeline.methods.cjcrf.method import Cjcrf, examples, train_and_validation
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.reporting.shape_examples import Constraint, FittedFaces

_FACES = 8
_MOST_CHAINS = 4000


def describe_constraint(method: Cjcrf, fold_frames: FoldFrames, constraints: Trainings) -> Constraint:
    train, points = train_and_validation(fold_frames["0"])[0], method.settings.points
    prior, aus = method.load_prior(constraints["0"]), constraints["0"].outputs
    starts = train.sample(min(len(train), _MOST_CHAINS), random_state=method.seed)
    dreamt = dreamt_aus(prior, examples(starts, points), method.seed)
    return Constraint(aus, points, prior.mean, prior.au_shapes, train[aus].to_numpy(), dreamt)


def collect_faces(method: Cjcrf, fold_frames: FoldFrames, cascades: Trainings) -> FittedFaces:
    validation, points = train_and_validation(fold_frames["0"])[1], method.settings.points
    frames = validation.iloc[np.unique(np.linspace(0, len(validation) - 1, _FACES, dtype=int))]
    shapes = method.run(cascades["0"], frames)[0]
    return FittedFaces(points, method.crops.read(frames), shapes[:, 0], shapes[:, -1], examples(frames, points)[0])


def write_report(
    metrics: dict[str, Any], constraint: Constraint, faces: FittedFaces, constraints: Trainings, cascades: Trainings
) -> tuple[str, str]:
    """report.html, which never shows a real face, and faces.html, which stays on this machine."""
    from au_pipeline.reporting.cjcrf_pages import cjcrf_faces_page, cjcrf_page

    return cjcrf_page(metrics, constraint, faces, constraints, cascades), cjcrf_faces_page(faces)
