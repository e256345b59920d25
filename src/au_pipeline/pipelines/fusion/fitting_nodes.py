"""Each fold's prior, weights and thresholds. Labels come only from the fold's own frames."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.corpora.frame_table import KEYS
from au_pipeline.ensembles.fusion.settings import FusionSettings
from au_pipeline.ensembles.fusion.weights import calibrated_threshold, choose_shrinkage, fill_thresholds, fit_weights
from au_pipeline.evaluation.folds import Fold, refuse_seen_people
from au_pipeline.facs import au_columns
from au_pipeline.methods.cjcrf.constraint import au_rates, learn_prior
from au_pipeline.methods.cjcrf.method import examples, train_and_validation
from au_pipeline.pipelines.cjcrf.landmark_frames import coded_with_shapes
from au_pipeline.pipelines.fusion.finished_runs import FinishedRun
from au_pipeline.pipelines.shared.by_fold import FoldFrames
from au_pipeline.pipelines.shared.prediction import probability_table
from au_pipeline.pipelines.shared.recutting import mesh_landmarks
from au_pipeline.pipelines.shared.scoring import tune_thresholds
from au_pipeline.preparation.people import CORPUS
from au_pipeline.progress import track
from au_pipeline.shape.fusion import Panel, weigh

_PRIOR = -2


@dataclass(frozen=True)
class Opinions:
    """A fold's validation and test frames, without labels, and what its panel makes of each."""

    frames: pd.DataFrame
    values: np.ndarray


@dataclass(frozen=True)
class Weights:
    values: np.ndarray
    shrinkage: float


def read_parts(runs: dict[str, FinishedRun], frames: pd.DataFrame, folds: dict[str, Fold]) -> dict[str, pd.DataFrame]:
    """Each part's probabilities, once it is certain that no fold's model saw its test people."""
    for fold, rows in frames[frames["part"] == "test"].groupby("fold"):
        for run in runs.values():
            seen = read_manifest(run.folds / str(fold)).people_seen
            refuse_seen_people(seen, rows["person"], f"Run {run} again, or leave it out of fusion.parts.")
    return {name: run.read_probabilities(folds) for name, run in runs.items()}


def learn_priors(
    fold_frames: FoldFrames, aligned: pd.DataFrame, shards: Path, settings: FusionSettings, seed: int
) -> dict[str, Panel]:
    """From the mesh's landmarks even where the corpus has its own, as `predict` has no others."""
    panels = {}
    for fold, frames in fold_frames.items():
        coded = coded_with_shapes(frames, _landmarks(frames, aligned, shards), fold)
        train, validation = (examples(part, settings.points) for part in train_and_validation(coded))
        prior = learn_prior(f"Fold {fold}", train, validation, settings.rbm, seed)[0]
        panels[fold] = Panel(np.array(settings.points), au_rates(train[1]), prior)
    return panels


def gather_opinions(
    panels: dict[str, Panel], parts: dict[str, pd.DataFrame], frames: pd.DataFrame, aligned: pd.DataFrame, shards: Path
) -> dict[str, Opinions]:
    opinions, aus = {}, au_columns(next(iter(parts.values())))
    for fold, panel in track(panels.items(), "Folds", len(panels)):
        rows = frames.loc[frames["fold"] == fold, ["fold", "part", *KEYS]]
        # A frame that a part has no answer for is absent by that part, as in its own scores.
        each = [rows.merge(table, how="left", validate="1:1")[aus].fillna(0) for table in parts.values()]
        opinions[fold] = Opinions(rows, panel.opinions(np.dstack(each), _landmarks(rows, aligned, shards)))
    return opinions


def fuse(
    opinions: dict[str, Opinions], fold_frames: FoldFrames, settings: FusionSettings
) -> tuple[dict[str, Weights], pd.DataFrame]:
    weights, tables = {}, []
    for fold, one in track(opinions.items(), "Folds", len(opinions)):
        aus, is_validation = au_columns(fold_frames[fold]), (one.frames["part"] == "validation").to_numpy()
        rows = one.frames.loc[is_validation, KEYS].merge(fold_frames[fold], how="left", validate="1:1")
        known = one.values[is_validation], rows[aus].to_numpy(float)
        shrinkage = choose_shrinkage(*known, rows["subject"].to_numpy(), settings.shrinkages)
        weights[fold] = Weights(fit_weights(*known, shrinkage), shrinkage)
        tables.append(probability_table(one.frames, weigh(one.values, weights[fold].values), aus))
    return weights, pd.concat(tables, ignore_index=True)


def fuse_without_prior(
    opinions: dict[str, Opinions], fold_frames: FoldFrames, settings: FusionSettings
) -> pd.DataFrame:
    """For the report, to show what the prior adds."""
    fewer = {fold: Opinions(one.frames, np.delete(one.values, _PRIOR, axis=2)) for fold, one in opinions.items()}
    return fuse(fewer, fold_frames, settings)[1]


def set_thresholds(probabilities: pd.DataFrame, fold_frames: FoldFrames) -> dict[str, dict[str, float]]:
    thresholds = tune_thresholds(probabilities, fold_frames, calibrated_threshold)
    return {fold: fill_thresholds(by_au) for fold, by_au in thresholds.items()}


def _landmarks(frames: pd.DataFrame, aligned: pd.DataFrame, shards: Path) -> np.ndarray:
    return mesh_landmarks(frames[KEYS].merge(aligned[aligned["role"] == CORPUS], how="left", on=KEYS), shards)
