"""What comes of the trained students: probabilities, findings and ONNX files."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from au_pipeline.bundle.manifest import Input, Part
from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.facs import au_column, au_columns
from au_pipeline.pipelines.parameters import RENDERED
from au_pipeline.pipelines.piap_df.training_nodes import FoldFrames, Trainings
from au_pipeline.pipelines.shared.bundling import Export
from au_pipeline.pipelines.shared.prediction import each_fold, probability_table
from au_pipeline.preparation.people import CORPUS, IDENTITY, LANDMARKS
from au_pipeline.progress import track

if TYPE_CHECKING:
    from au_pipeline.methods.piap_df.method import PiapDf

_CROPS_TO_CHECK_EXPORT = 16


def predict(method: PiapDf, students: Trainings, frames: pd.DataFrame) -> pd.DataFrame:
    tables = [
        probability_table(rows, method.encode(method.load_encoder(student), rows)[0], student.outputs)
        for student, rows in each_fold(frames, students)
    ]
    return pd.concat(tables, ignore_index=True)


def export(method: PiapDf, students: Trainings, fold_frames: FoldFrames, recipe: CropRecipe) -> dict[str, Export]:
    """Only the student's encoder is run; its weights, with the decoder's, are kept for further training."""
    from au_pipeline.training.export import INPUT_NAME, export_encoder

    exports = {}
    for fold, student in track(students.items(), "Folds", len(students)):
        crops = method.trainer.crops.read(fold_frames[fold].head(_CROPS_TO_CHECK_EXPORT))
        part = Part("encoder", "onnx", "encoder.onnx", [Input(INPUT_NAME, "crop", recipe)], student.outputs)
        files = {
            part.file: export_encoder(method.load_encoder(student), crops),
            "weights.safetensors": method.trainer.weights_file(student).read_bytes(),
        }
        exports[fold] = Export("piap_df", [part], files, student.people_seen)
    return exports


def gather_findings(
    corpus: CorpusSummary,
    fold_frames: FoldFrames,
    pi_labels: pd.DataFrame,
    generators: Trainings,
    identity: Trainings,
) -> dict[str, Any]:
    """The auxiliary networks' scores on held-out people, and a note on each substitute for the paper's data."""
    auxiliary = {
        "generator_overlap": _last(generators, "validation_overlap"),
        "verification_accuracy": _last(identity, "verification_accuracy"),
    }
    notes = [
        _generator_note(corpus, pi_labels),
        _identity_note(corpus),
        *_feedback_notes(fold_frames),
        *_region_notes(fold_frames),
    ]
    return {"auxiliary": auxiliary, "notes": notes}


def _last(trainings: Trainings, score: str) -> float | None:
    values = [trained.curve[-1][score] for trained in trainings.values() if score in trained.curve[-1]]
    return float(np.mean(values)) if values else None


def _generator_note(corpus: CorpusSummary, pi_labels: pd.DataFrame) -> str:
    source = corpus.auxiliary.get(LANDMARKS)
    from_mesh = pi_labels["from_mesh"][pi_labels["role"] == (LANDMARKS if source else CORPUS)]
    landmarks = (
        "mesh landmarks" if from_mesh.all() else "their own landmarks" + " or the mesh's" * bool(from_mesh.any())
    )
    if source is None:
        return (
            "Substitute: with no landmark corpus, the PI generator trained on each fold's training frames, "
            f"with {landmarks}."
        )
    if source == RENDERED:
        return f"Substitute: the PI generator trained on rendered auxiliary people, with {landmarks}."
    return f"The PI generator trained on the auxiliary table's people, with {landmarks}."


def _identity_note(corpus: CorpusSummary) -> str:
    return {
        None: "Substitute: with no identity corpus, the identity encoder trained on each fold's training people, "
        "and was verified on its validation people.",
        RENDERED: "Substitute: the identity encoder trained on rendered auxiliary people. It was verified on pairs of "
        "rendered frames from one video a person, which is far easier than pairs of photographs.",
        "table": "The identity encoder trained on the auxiliary table's people, and was verified on others of them.",
    }[corpus.auxiliary.get(IDENTITY)]


def _feedback_notes(fold_frames: FoldFrames) -> list[str]:
    def has_uncoded(frames: pd.DataFrame) -> bool:
        return bool(frames.loc[frames["part"] == "train", au_columns(frames)].isna().all(axis=1).any())

    lacking = [fold for fold, frames in fold_frames.items() if not has_uncoded(frames)]
    where = "" if len(lacking) == len(fold_frames) else f" in fold {', '.join(lacking)}"
    note = (
        f"Substitute: with no uncoded frames{where}, DF's unlabelled pool is training frames with their labels hidden."
    )
    return [note] if lacking else []


def _region_notes(fold_frames: FoldFrames) -> list[str]:
    from au_pipeline.methods.piap_df.regions import REGIONS

    unknown = [au for au in au_columns(fold_frames["0"]) if au not in map(au_column, REGIONS)]
    return (
        [f"Substitute: {', '.join(unknown)} has no PI region of its own, and uses the whole face."] if unknown else []
    )
