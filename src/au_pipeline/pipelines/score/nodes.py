"""A bundle on the people of a corpus, with its own crops and thresholds. Nothing is fitted."""

from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION, class_column, class_columns
from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.bundle.model import Model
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
from au_pipeline.pipelines.shared.prediction import class_table, probability_table
from au_pipeline.pipelines.shared.recutting import recut_corpus
from au_pipeline.preparation.people import person_name
from au_pipeline.preparation.shards import PreparationSettings
from au_pipeline.progress import track

View = TypeVar("View")

_CROPS_AT_ONCE = 64


def choose_view(folder: Path | None, labels: pd.DataFrame, for_aus: View, for_expressions: View) -> View:
    """Whichever suits the model. One that gives both is scored on AUs if the corpus's ``labels`` have any."""
    if folder is None:
        raise UserError("Say which model to score, with --params model=DIR: the folder that a training run prints.")
    manifest = read_manifest(folder)
    share_aus = manifest.thresholds and au_columns(labels)
    return for_expressions if class_columns(manifest.outputs) and not share_aus else for_aus


def check_model(folder: Path, labels: pd.DataFrame, settings: FoldSettings, corpus: CorpusSettings) -> dict[str, Fold]:
    """One fold that tests the corpus's fixed test people or else everyone."""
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
    return {"0": Fold([], [], tested)}


def _coded(labels: pd.DataFrame) -> list[str]:
    """The outputs that the labels can score."""
    return au_columns(labels) or [class_column(name) for name in sorted(labels[EXPRESSION].unique())]


def cut_for_bundle(
    folder: Path,
    frames: pd.DataFrame,
    prepared: CropRecipe,
    crops: pd.DataFrame,
    aligned: pd.DataFrame,
    preparation: PreparationSettings,
    shards: Path,
    recut: Path,
) -> tuple[pd.DataFrame, dict[CropRecipe, Stored]]:
    """The frames to show the bundle, and their crops by each of its recipes."""
    if frames.empty:
        raise UserError("No face was found in any coded frame to be scored. Look at them with `au-pipeline check`.")
    manifest, crops = read_manifest(folder), crops[crops["video"].isin(frames["video"])]

    def cut(recipe: CropRecipe) -> Stored:
        return Stored(recut_corpus(aligned, crops, recipe, preparation, shards, recut), recut)

    if manifest.remembers:  # so it is shown the uncoded frames too, and only new crops come with their times
        stores = {recipe: cut(recipe) for recipe in manifest.recipes}
        return next(iter(stores.values())).frames.assign(fold="0", part="test"), stores
    ready = Stored(crops.merge(aligned[["video", "frame", "alignments"]]), shards)
    return frames, {recipe: ready if recipe == prepared else cut(recipe) for recipe in manifest.recipes}


def predict(
    folder: Path, frames: pd.DataFrame, stores: dict[CropRecipe, Stored], labels: pd.DataFrame, folds: dict[str, Fold]
) -> pd.DataFrame:
    """The predictions of expressions, or of the AUs that both the model and the corpus have."""
    model = Model(folder, usable_cores())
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
    from au_pipeline.reporting.pages import au_page

    title = "An existing model on another corpus"
    return expression_page(title, metrics) if "per_class" in metrics else au_page(title, metrics, "score.html")
