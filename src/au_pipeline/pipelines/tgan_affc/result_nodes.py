"""What comes of the trained GANs: probabilities, findings, ONNX files and the report."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd

from au_pipeline.bundle.classes import EXPRESSION, class_column
from au_pipeline.bundle.manifest import Input, Part
from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.evaluation.metrics import mean_over_people
from au_pipeline.pipelines.parameters import RENDERED, TABLE
from au_pipeline.pipelines.shared.bundling import Export
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.prediction import class_table, each_fold
from au_pipeline.pipelines.shared.starting import corpora_seen
from au_pipeline.pipelines.tgan_affc.training_nodes import WEIGHTS
from au_pipeline.preparation.people import IDENTITY
from au_pipeline.progress import track
from au_pipeline.training.trained import Trained

if TYPE_CHECKING:
    from au_pipeline.methods.tgan_affc.method import TganAffc
    from au_pipeline.methods.tgan_affc.networks import Classifier
    from au_pipeline.reporting.expression_pages import TransferGrid
    from au_pipeline.training.starts import Start

_CROPS_TO_CHECK_EXPORT = 16


def predict_and_probe(
    method: TganAffc,
    trainings: Trainings,
    frames: pd.DataFrame,
    load: Callable[[Trained], Classifier] | None = None,
    title: str = "Folds",
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The probabilities, and how often a linear probe names a test person from the expression code."""
    from au_pipeline.evaluation.identity import probe_identity

    if method.settings.folds_by_picture:  # the models have seen these people, as was asked for
        frames = frames.assign(person=frames["subject"])
    tables, probes = [], []
    for trained, rows in each_fold(frames, trainings, title):
        model = (load or method.load_model)(trained)
        tables.append(class_table(rows, method.probabilities(model, rows), trained.outputs))
        if len(tested := rows[rows["part"] == "test"]):
            probes.append(probe_identity(method.codes(model, tested), None, tested["subject"].to_numpy()))
    return pd.concat(tables, ignore_index=True), mean_over_people(pd.concat(probes), method.trainer.seed)


def note_protocol(
    method: TganAffc,
    corpus: CorpusSummary,
    faces: FoldFrames,
    fold_frames: FoldFrames,
    labels: pd.DataFrame,
    starts: dict[str, Start],
) -> dict[str, Any]:
    """A note on each way in which this run differs from the paper's, or from folds by person."""
    source, people = corpus.auxiliary.get(IDENTITY), faces["0"]["person"].nunique()
    notes = [
        {
            None: f"Substitute: with no identity corpus, the identity branch has {people} training people.",
            RENDERED: f"Substitute: the identity branch has {people} rendered auxiliary people.",
            TABLE: f"The identity branch has {people} people of the auxiliary table.",
        }.get(source, f"The identity branch has {people} people of {source}.")
    ]
    for fold, frames in fold_frames.items():
        if lacking := sorted({*labels[EXPRESSION]} - {*frames[EXPRESSION][frames["part"] == "train"]}):
            notes.append(f"Fold {fold} has no training picture of {', '.join(lacking)}, so it cannot learn that.")
    if starts:
        notes.append(f"The GAN started from an earlier run, which had seen people of: {corpora_seen(starts)}.")
    if not method.settings.folds_by_picture:
        return {"notes": notes}
    leak = (
        "Folds and intervals are by picture (tgan_affc.folds_by_picture), so the same people are in training and "
        "test. These scores are too high for anyone new."
    )
    return {"notes": [leak, *notes], "folds_by": "picture"}


def gather_findings(protocol: dict[str, Any], probe: dict[str, Any], transfers: dict[str, Any]) -> dict[str, Any]:
    return protocol | {"mean": probe, "transfers": transfers}


def export(method: TganAffc, gans: Trainings, fold_frames: FoldFrames, recipe: CropRecipe) -> dict[str, Export]:
    """Only the expression encoder and its head are run; the whole GAN's weights are kept for further training."""
    from au_pipeline.training.export import INPUT_NAME, Exporter

    exporter, exports = Exporter(), {}
    for fold, gan in track(gans.items(), "Folds", len(gans)):
        crops = method.trainer.crops.read(fold_frames[fold].head(_CROPS_TO_CHECK_EXPORT))
        columns = [class_column(name) for name in gan.outputs]
        part = Part("classifier", "onnx", "classifier.onnx", [Input(INPUT_NAME, "crop", recipe)], columns)
        files = {
            part.file: exporter.on_crops(method.on_crops(method.load_model(gan)), crops),
            WEIGHTS: method.trainer.weights_file(gan).read_bytes(),
        }
        exports[fold] = Export("tgan_affc", [part], files, gan.people_seen, tuple(columns))
    return exports


def write_report(metrics: dict[str, Any], gans: Trainings, grid: TransferGrid) -> tuple[str, str]:
    from au_pipeline.reporting.expression_pages import transfer_pages

    return transfer_pages("TGAN-AFFC", metrics, gans, grid)
