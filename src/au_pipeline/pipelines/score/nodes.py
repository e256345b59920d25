"""A bundle on the people of a corpus, with its own crops and thresholds. Nothing is fitted."""

from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import class_column, class_columns
from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.bundle.model import Model
from au_pipeline.corpora.frame_table import EXPRESSION
from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold, FoldSettings, fixed_test_people, refuse_seen_people
from au_pipeline.evaluation.out_of_fold import pool_expressions, pool_predictions
from au_pipeline.facs import au_columns
from au_pipeline.parallel import usable_cores
from au_pipeline.pipelines.parameters import CorpusSettings
from au_pipeline.pipelines.score.stored_views import Stored, stored_views
from au_pipeline.pipelines.shared import scoring
from au_pipeline.pipelines.shared.prediction import class_table, frames_to_score, probability_table
from au_pipeline.pipelines.shared.recutting import recut_corpus
from au_pipeline.preparation.people import person_name
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.progress import track

View = TypeVar("View")

_CROPS_AT_ONCE = 64
_UNUSED_CROPS = CropRecipe(32, 0.0)  # finding faces always cuts some


def choose_view(folder: Path | None, labels: pd.DataFrame, for_aus: View, for_expressions: View) -> View:
    """Whichever suits the model. One that gives both is scored on AUs if the corpus's ``labels`` have any."""
    if folder is None:
        raise UserError("Say which model to score, with --params model=DIR: the folder that a training run prints.")
    manifest = read_manifest(folder)
    share_aus = manifest.thresholds and au_columns(labels)
    return for_expressions if class_columns(manifest.outputs) and not share_aus else for_aus


def check_model(
    folder: Path, labels: pd.DataFrame, settings: FoldSettings, corpus: CorpusSettings
) -> tuple[CropRecipe, dict[str, Fold]]:
    """The recipe of the first crops to cut, and one fold that tests the corpus's fixed test people or else everyone."""
    manifest = read_manifest(folder)
    if not set(manifest.outputs) & set(_coded(labels)):
        raise UserError(
            f"The model in {folder} predicts {', '.join(manifest.outputs)}, and the corpus codes none of them. "
            "Choose another model, or other AUs with corpus.aus."
        )
    groups = fixed_test_people(labels, settings) or [labels["subject"].unique().tolist()]
    tested = sorted({subject for group in groups for subject in group})
    remedy = "Score it on other people, such as some of this corpus's named in folds.test_people."
    refuse_seen_people(manifest.people_seen, [str(person_name(corpus.people, name)) for name in tested], remedy)
    recipes = [entry.recipe for part in manifest.parts for entry in part.inputs if entry.recipe]
    return next((recipe for recipe in recipes if recipe.alignment == "similarity"), _UNUSED_CROPS), {
        "0": Fold([], [], tested)
    }


def _coded(labels: pd.DataFrame) -> list[str]:
    """The outputs that the labels can score."""
    return au_columns(labels) or [class_column(name) for name in sorted(labels[EXPRESSION].unique())]


def cut_for_bundle(
    folder: Path,
    first: CropRecipe,
    crops: pd.DataFrame,
    aligned: pd.DataFrame,
    preparation: PreparationSettings,
    shards: Path,
    recut: Path,
) -> dict[CropRecipe, Stored]:
    """Crops by each of the bundle's recipes. Those of a part with a memory are always cut anew, for their times."""
    stores = {first: Stored(crops.merge(aligned[["video", "frame", "alignments"]]), shards)}
    parts = read_manifest(folder).parts
    further = {e.recipe for part in parts for e in part.inputs if e.recipe and (e.recipe != first or part.memory)}
    return stores | {
        one: Stored(recut_corpus(aligned, crops, one, preparation, shards, recut), recut) for one in further
    }


def predict(
    folder: Path, stores: dict[CropRecipe, Stored], crops: pd.DataFrame, labels: pd.DataFrame, folds: dict[str, Fold]
) -> pd.DataFrame:
    """The predictions of expressions, or of the AUs that both the model and the corpus have."""
    model, frames = Model(folder, usable_cores()), frames_to_score(crops, labels, folds)
    if frames.empty:
        raise UserError("No face was found in any coded frame to be scored. Look at them with `au-pipeline check`.")
    if any(part.memory for part in model.manifest.parts):  # uncoded frames fill its clips
        timed = next(stored.frames for stored in stores.values() if "seconds" in stored.frames)
        frames = timed[timed["video"].isin(frames["video"])].assign(fold="0", part="test")
    views, count = stored_views(frames, stores), -(-len(frames) // _CROPS_AT_ONCE)
    values = [model.predict(list(islice(views, _CROPS_AT_ONCE))) for _ in track(range(count), "Batches", count)]
    probabilities = probability_table(frames, np.concatenate(values), model.manifest.outputs)
    if not au_columns(labels):
        classes = class_columns(model.manifest.outputs)
        chosen = probabilities[list(classes)].to_numpy()
        return pool_expressions(class_table(frames, chosen, classes.values()), labels, folds)
    labels = labels.drop(columns=[au for au in au_columns(labels) if au not in model.manifest.outputs])
    return pool_predictions(probabilities, {"0": model.manifest.thresholds}, labels, folds)


def score(
    folder: Path,
    predictions: pd.DataFrame,
    labels: pd.DataFrame,
    folds: dict[str, Fold],
    corpus: CorpusSummary,
    seed: int,
) -> dict[str, Any]:
    manifest = read_manifest(folder)
    faces = " (rendered faces)" * manifest.rendered
    thresholds = " Its thresholds are its own." * bool(manifest.thresholds)
    notes = [f"The model is {manifest.method}, trained on {manifest.corpus}{faces}.{thresholds}"]
    lacking = [name for name in _coded(labels) if name not in manifest.outputs]
    if classes := ", ".join(class_columns(lacking).values()):
        notes.append(
            f"The model does not know {classes}, so those frames are wrong. corpus.classes can leave them out."
        )
    elif lacking:
        notes.append(f"The model does not predict {', '.join(lacking)}, so the mean is without them.")
    return scoring.score(predictions, folds, corpus, {"notes": notes}, seed)


def write_report(metrics: dict[str, Any]) -> str:
    from au_pipeline.reporting.expression_pages import expression_page
    from au_pipeline.reporting.pages import score_page

    return (expression_page if "per_class" in metrics else score_page)("An existing model on another corpus", metrics)
