"""What comes of the trained students: probabilities, findings and ONNX files."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from au_pipeline.bundle.manifest import Input, Part
from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.facs import au_column, au_columns
from au_pipeline.pipelines.parameters import RENDERED, TABLE
from au_pipeline.pipelines.piap_df.training_nodes import BEFORE_FEEDBACK, WEIGHTS
from au_pipeline.pipelines.shared.bundling import Export
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.prediction import each_fold, probability_table
from au_pipeline.pipelines.shared.starting import corpora_seen
from au_pipeline.preparation.people import CORPUS, IDENTITY, LANDMARKS, UNLABELLED, VERIFICATION
from au_pipeline.progress import track

if TYPE_CHECKING:
    from au_pipeline.methods.piap_df.method import PiapDf
    from au_pipeline.training.starts import Start

_CROPS_TO_CHECK_EXPORT = 16
_WITHOUT_FEEDBACK = "DF was left out (piap_df.use_feedback), so the model is PIAP."


def predict(method: PiapDf, students: Trainings, frames: pd.DataFrame) -> pd.DataFrame:
    tables = [
        probability_table(rows, method.encode(method.load_encoder(student), rows)[0], student.outputs)
        for student, rows in each_fold(frames, students)
    ]
    return pd.concat(tables, ignore_index=True)


def export(
    method: PiapDf, encoders: Trainings, students: Trainings, fold_frames: FoldFrames, recipe: CropRecipe
) -> dict[str, Export]:
    """Only the student's encoder is run; its weights, with the decoder's, are kept for further training."""
    from au_pipeline.training.export import INPUT_NAME, Exporter

    exporter, exports = Exporter(), {}
    for fold, student in track(students.items(), "Folds", len(students)):
        crops = method.trainer.crops.read(fold_frames[fold].head(_CROPS_TO_CHECK_EXPORT))
        part = Part("encoder", "onnx", "encoder.onnx", [Input(INPUT_NAME, "crop", recipe)], student.outputs)
        files = {
            part.file: exporter.encoder(method.load_encoder(student), crops),
            WEIGHTS: method.trainer.weights_file(student).read_bytes(),
            BEFORE_FEEDBACK: method.trainer.weights_file(encoders[fold]).read_bytes(),
        }
        exports[fold] = Export("piap_df", [part], files, student.people_seen)
    return exports


def gather_findings(
    method: PiapDf,
    corpus: CorpusSummary,
    fold_frames: FoldFrames,
    helpers: pd.DataFrame,
    pi_labels: pd.DataFrame,
    generators: Trainings,
    identity: Trainings,
    starts: dict[str, Start],
) -> dict[str, Any]:
    """The auxiliary networks' scores on held-out people, and a note on each substitute for the paper's data."""
    auxiliary = {
        "generator_overlap": _last(generators, "validation_overlap"),
        "verification_accuracy": _last(identity, "verification_accuracy"),
    }
    notes = [
        _generator_note(corpus, pi_labels),
        _identity_note(corpus),
        *(_feedback_notes(corpus, fold_frames) if method.settings.use_feedback else [_WITHOUT_FEEDBACK]),
        *_region_notes(fold_frames),
        *_start_notes(starts, au_columns(fold_frames["0"])),
    ]
    if (accuracy := _verify_pairs(method, helpers[helpers["role"] == VERIFICATION], identity)) is not None:
        auxiliary["pair_accuracy"] = accuracy
        notes.append(
            f"On the pairs of {corpus.auxiliary[VERIFICATION]}, the identity encoder's accuracy is {accuracy:.3f}."
        )
    return {"auxiliary": auxiliary, "notes": notes}


def _verify_pairs(method: PiapDf, pictures: pd.DataFrame, identity: Trainings) -> float | None:
    from au_pipeline.evaluation.identity import listed_pair_accuracy

    encoders = {trained.key: trained for trained in identity.values() if len(pictures)}
    scores = [listed_pair_accuracy(method.identity_vectors(pictures, one), pictures) for one in encoders.values()]
    return float(np.mean(np.array(scores))) if scores and None not in scores else None


def _start_notes(starts: dict[str, Start], aus: list[str]) -> list[str]:
    if not starts:
        return []
    head = "its head" if starts["0"].trained.outputs == aus else "a new head"
    return [f"Stage 3 started from an earlier run, with {head}. That run had seen people of: {corpora_seen(starts)}."]


def _whose(source: str) -> str:
    return "the auxiliary table's people" if source == TABLE else f"the people of {source}"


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
    return f"The PI generator trained on {_whose(source)}, with {landmarks}."


def _identity_note(corpus: CorpusSummary) -> str:
    if (source := corpus.auxiliary.get(IDENTITY)) not in (None, RENDERED):
        return f"The identity encoder trained on {_whose(str(source))}, and was verified on others of them."
    return {
        None: "Substitute: with no identity corpus, the identity encoder trained on each fold's training people, "
        "and was verified on its validation people.",
        RENDERED: "Substitute: the identity encoder trained on rendered auxiliary people. It was verified on pairs of "
        "rendered frames from one video a person, which is far easier than pairs of photographs.",
    }[source]


def _feedback_notes(corpus: CorpusSummary, fold_frames: FoldFrames) -> list[str]:
    if source := corpus.auxiliary.get(UNLABELLED):
        return [f"DF's unlabelled pool also held {_whose(source)}, so this model cannot be scored on them."]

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
