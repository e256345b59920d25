"""PIAP-DF's F1 on the demo's fold 0, trained by the baseline of plain.py beside ours.

Run `kedro run --pipeline=piap_df` first. Both have the same schedules, and tune thresholds on the same people.
"""

import tempfile
import time
from collections import deque
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from kedro.framework.session import KedroSession
from kedro.framework.startup import bootstrap_project
from made_up import write_files
from plain import Plain
from plain_piap import PlainPiap

from au_pipeline.crops.store import CropStore
from au_pipeline.evaluation.metrics import score_predictions
from au_pipeline.evaluation.out_of_fold import pool_predictions
from au_pipeline.facs import au_columns, aus_in
from au_pipeline.pipelines.piap_df.training_nodes import with_landmarks
from au_pipeline.pipelines.shared.prediction import frames_to_score, probability_table
from au_pipeline.pipelines.shared.scoring import tune_thresholds
from au_pipeline.preparation.people import IDENTITY, LANDMARKS
from au_pipeline.training.hardware import pick_device

PROJECT, FOLD = Path(__file__).parents[2], "0"


def train_plainly(context: Any, wanted: pd.DataFrame, folder: Path) -> pd.DataFrame:
    load, parameters = context.catalog.load, context.params
    store, settings = CropStore(load("shard_folder")), parameters["piap_df"]

    def as_files(frames: pd.DataFrame, name: str) -> pd.DataFrame:
        frames = frames.assign(file=[str(folder / f"{name}{row}.jpg") for row in range(len(frames))])
        write_files(frames["file"], store.each(frames))
        return frames

    frames, auxiliary = (one.query("part == 'train'") for one in (load("fold_frames")[FOLD], load("auxiliary_frames")))
    frames, auxiliary = as_files(frames, "corpus"), as_files(auxiliary, "auxiliary")
    is_coded = frames[au_columns(frames)].notna().any(axis=1)
    hidden = frames[is_coded].sample(frac=settings.feedback.hidden_share, random_state=0)
    torch.manual_seed(parameters["seed"])
    plain = Plain(parameters["trainer"], parameters["crops"].size, pick_device(parameters["trainer"]))
    piap = PlainPiap(plain, settings, aus_in(frames))
    deque(piap.train_generator(with_landmarks(auxiliary[auxiliary["role"] == LANDMARKS], load("pi_map_labels"))), 0)
    deque(piap.train_identity(auxiliary[auxiliary["role"] == IDENTITY]), 0)
    deque(piap.train_joint(frames[is_coded]), 0)
    deque(piap.train_encoder(frames[is_coded]), 0)
    deque(piap.train_student(frames[is_coded].drop(hidden.index), pd.concat([frames[~is_coded], hidden])), 0)
    return probability_table(wanted, piap.probabilities(as_files(wanted, "scored")), au_columns(frames))


def main() -> None:
    bootstrap_project(PROJECT)
    with KedroSession.create(PROJECT) as session:
        context = session.load_context()
    load = context.catalog.load
    folds, frames = ({FOLD: load(name)[FOLD]} for name in ("folds", "fold_frames"))

    def show(name: str, probabilities: pd.DataFrame) -> None:
        predictions = pool_predictions(probabilities, tune_thresholds(probabilities, frames), load("labels"), folds)
        mean = score_predictions(predictions, 0)["mean"]
        print("{}: mean F1 {:.3f} ({:.3f}-{:.3f}) on rendered faces".format(name, mean["f1"], *mean["f1_interval"]))

    ours = load("piap_df_probabilities")
    show("Ours", ours[ours["fold"].astype(str) == FOLD])
    with tempfile.TemporaryDirectory() as name:
        start = time.perf_counter()
        plain = train_plainly(context, frames_to_score(load("crop_store"), load("labels"), folds), Path(name))
    show(f"Baseline, in {time.perf_counter() - start:.0f} s", plain)


if __name__ == "__main__":
    main()
