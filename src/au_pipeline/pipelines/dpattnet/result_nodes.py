"""What comes of the trained networks: probabilities, attention, ONNX files and the report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from au_pipeline.corpora.frame_table import KEYS
from au_pipeline.methods.dpattnet.patches import CANVAS_CORNERS, patch_windows
from au_pipeline.pipelines.dpattnet.training_nodes import WEIGHTS, in_tracks
from au_pipeline.pipelines.shared.bundling import Export
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.pipelines.shared.prediction import each_fold, probability_table
from au_pipeline.pipelines.shared.recutting import mesh_landmarks
from au_pipeline.progress import track
from au_pipeline.reporting.attention_sheet import FaceLayout, attention_sheet

if TYPE_CHECKING:
    from au_pipeline.methods.dpattnet.method import Dpattnet
    from au_pipeline.training.starts import Start

Attention = dict[str, dict[str, float]]

_CROPS_TO_CHECK_EXPORT = 4
_FACES_TO_DRAW_FROM = 500
_POSE = {
    "frontal": "Head pose is removed by turning the face mesh to the front, in place of the paper's tracker.",
    "similarity": "Faces are aligned by a similarity fit, so a turned head stays turned. The paper removes the pose.",
}


def predict(method: Dpattnet, trainings: Trainings, frames: pd.DataFrame, crops: pd.DataFrame) -> pd.DataFrame:
    tables = []
    for trained, asked in each_fold(frames, trainings):
        videos = in_tracks(crops[crops["video"].isin(asked["video"])])
        rows = videos.merge(asked[[*KEYS, "fold", "part"]], how="left", on=KEYS)
        wanted = rows["part"].notna().to_numpy()
        tables.append(probability_table(rows[wanted], method.score(trained, rows, wanted)[0], trained.outputs))
    return pd.concat(tables, ignore_index=True)


def measure_attention(method: Dpattnet, trainings: Trainings, clips: FoldFrames) -> Attention:
    """Each AU's mean attention on each patch, over all folds' validation frames that show the AU."""
    aus = trainings["0"].outputs
    sums, counts = np.zeros((len(aus), len(CANVAS_CORNERS))), np.zeros(len(aus))
    for fold, trained in trainings.items():
        frames = clips[fold]
        wanted = ((frames["part"] == "validation") & frames[aus].notna().any(axis=1)).to_numpy()
        shows = (frames.loc[wanted, aus] == 1).to_numpy()
        sums += np.einsum("fa,fap->ap", shows, method.score(trained, frames, wanted)[1])
        counts += shows.sum(axis=0)
    return {
        au: dict(zip(CANVAS_CORNERS, (total / count).tolist(), strict=True))
        for au, total, count in zip(aus, sums, counts, strict=True)
        if count
    }


def gather_findings(method: Dpattnet, attention: Attention, starts: dict[str, Start]) -> dict[str, Any]:
    frames = method.settings.clip_frames
    clips = f"A clip is {frames} frames at {method.frame_rate:g} a second." if frames > 1 else "This is the 2D variant."
    started = ["The networks started from an earlier run."] if starts else []
    return {"attention": attention, "notes": [_POSE[method.settings.alignment], clips, *started]}


def export(method: Dpattnet, trainings: Trainings, clips: FoldFrames) -> dict[str, Export]:
    from au_pipeline.training.export import Exporter

    exporter, exports = Exporter(), {}
    for fold, trained in track(trainings.items(), "Folds", len(trainings)):
        parts = method.export(exporter, trained, method.trainer.crops.read(clips[fold].head(_CROPS_TO_CHECK_EXPORT)))
        files = {part.file: contents for part, contents in parts}
        files[WEIGHTS] = method.trainer.weights_file(trained).read_bytes()
        exports[fold] = Export("dpattnet", [part for part, _ in parts], files, trained.people_seen)
    return exports


def lay_out_face(method: Dpattnet, crops: pd.DataFrame, folder: Path) -> FaceLayout:
    side, patch = method.trainer.size, method.settings.sizes.patch
    some = crops.iloc[:: 1 + len(crops) // _FACES_TO_DRAW_FROM]
    centres = [
        ((across.start + patch / 2) / side, (down.start + patch / 2) / side) for down, across in patch_windows(patch)
    ]
    landmarks = np.nan_to_num((np.nanmean(mesh_landmarks(some, folder), axis=0) + 0.5) / side)
    return FaceLayout(landmarks, dict(zip(CANVAS_CORNERS, centres, strict=True)))


def write_report(method: Dpattnet, metrics: dict[str, Any], layout: FaceLayout, trainings: Trainings) -> str:
    from au_pipeline.reporting.pages import method_page

    sheet, names = attention_sheet(layout, [metrics["attention"]]), [method.settings.attention.capitalize()]
    return method_page("D-PAttNet", metrics, {"D-PAttNet": trainings}, "dpattnet.html", sheet=sheet, map_names=names)
