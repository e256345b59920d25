"""PIAP-DF's report, and the local page of faces."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import expit

from au_pipeline.facs import au_columns, aus_in
from au_pipeline.pipelines.piap_df.training_nodes import with_landmarks
from au_pipeline.pipelines.shared.by_fold import FoldFrames, Trainings
from au_pipeline.reporting.map_sheet import MapExamples

if TYPE_CHECKING:
    from au_pipeline.methods.piap_df.method import PiapDf

_FURTHER_EXAMPLES = 12


def collect_maps(
    method: PiapDf,
    fold_frames: FoldFrames,
    pi_labels: pd.DataFrame,
    generators: Trainings,
    joint: Trainings,
    students: Trainings,
) -> MapExamples:
    """The drawn and learned maps of fold 0's validation faces: first one that shows each AU, then others."""
    from au_pipeline.methods.piap_df.regions import draw_maps

    frames = with_landmarks(fold_frames["0"].query("part == 'validation'"), pi_labels)
    showing = [np.flatnonzero(frames[au] == 1) for au in au_columns(frames)]
    rows = [
        found[len(found) * (number + 1) // (len(showing) + 1)] if len(found) else 0
        for number, found in enumerate(showing)
    ]
    examples = frames.iloc[[*rows, *np.linspace(0, len(frames) - 1, _FURTHER_EXAMPLES, dtype=int)]]
    trainer, size = method.trainer, method.settings.maps.size
    networks: dict[str, Any] = {
        "Stage 1 generator": method.load_generator(generators["0"], prefix=""),
        "Stage 2 generator": method.load_generator(joint["0"]),
    }
    if (student := method.load_network(students["0"])).decoder:
        networks["Student's decoder"] = lambda images: student(images)[1]
    maps = {
        "Drawn from landmarks": np.stack(
            [draw_maps(points, aus_in(frames), trainer.size, size) / 255 for points in examples["landmarks"]]
        )
    }
    maps |= {name: expit(trainer.apply(network, examples)) for name, network in networks.items()}
    return MapExamples(au_columns(frames), trainer.crops.read(examples), maps)


def write_report(
    metrics: dict[str, Any],
    examples: MapExamples,
    generators: Trainings,
    identity: Trainings,
    joint: Trainings,
    encoders: Trainings,
    students: Trainings,
) -> tuple[str, str]:
    """report.html, which never shows a real face, and faces.html, which stays on this machine."""
    from au_pipeline.reporting.piap_pages import piap_pages

    stages = {
        "Stage 1: PI generator": generators,
        "Identity encoder": identity,
        "Stage 2: joint": joint,
        "Stage 3: PI and AP": encoders,
    }
    title = "PIAP"
    if students != encoders:
        title, stages["DF: student"] = "PIAP-DF", students
    return piap_pages(title, metrics, stages, examples)
