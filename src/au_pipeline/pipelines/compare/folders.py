"""Finished runs on disk."""

import json
import os
from functools import partial
from math import isclose
from pathlib import Path

import pandas as pd

from au_pipeline.bundle.manifest import MANIFEST
from au_pipeline.errors import UserError
from au_pipeline.evaluation.tally import tally
from au_pipeline.pipelines.compare.results import Found, Results

REPORTS, _MODELS = "08_reporting", "06_models"


def runs_in(folder: Path) -> list[Found]:
    """The run whose report or model is in this folder, or all runs under that of a run name or a corpus."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100 (a layer of data/ may be a link to another disk)
    folder = _in_layer(folder.parent if (folder / MANIFEST).exists() else folder, _MODELS, REPORTS)
    files = (file for depth in range(4) for file in folder.glob("*/" * depth + "predictions.parquet"))
    finished = [file.parent for file in files if (file.parent / "metrics.json").exists()]
    return [Found(run.parts, partial(_read, run)) for run in sorted(finished)]


def _in_layer(folder: Path, layer: str, other: str) -> Path:
    """The same place in another of data/'s layers."""
    for parent in [folder, *folder.parents]:
        if parent.name == layer:
            return parent.with_name(other) / folder.relative_to(parent)
    return folder


def _read(folder: Path) -> Results:
    try:
        metrics = json.loads((folder / "metrics.json").read_bytes())
        counts = tally(pd.read_parquet(folder / "predictions.parquet"))
        if not isclose(counts.score, metrics["mean"]["accuracy" if "per_class" in metrics else "f1"]):
            raise ValueError("metrics.json is not that of predictions.parquet")
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise UserError(f"Cannot use the run in {os.path.relpath(folder)} ({error}). Run it again.") from error
    bundle = _in_layer(folder, REPORTS, _MODELS) / "model"
    return Results(metrics, counts, bundle if bundle.exists() else None)
