"""One MLflow run, with a child for each fold."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow.entities import Metric, Param
from mlflow.utils.git_utils import get_git_commit
from pydantic_core import to_jsonable_python

from au_pipeline import __version__
from au_pipeline.evaluation.tally import tally
from au_pipeline.pipelines.logged_model import log_bundle
from au_pipeline.pipelines.methods import MODELS
from au_pipeline.pipelines.tracking_store import open_store
from au_pipeline.training.trained import Trained

TALLY = "tally.json"

_LONGEST_KEY = 100


def _flatten(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        name = prefix + re.sub(r"[^\w.-]", "_", key)[:_LONGEST_KEY]  # MLflow refuses other characters
        yield from _flatten(value, f"{name}.") if isinstance(value, dict) else [(name, value)]


def _numbers(scores: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in _flatten(scores, prefix):
        if isinstance(value, list):
            yield from zip([f"{name}.low", f"{name}.high"], value, strict=True)
        elif isinstance(value, float):
            yield name, value


class TrackedRun:
    def __init__(self, project: Path, method: str, parameters: dict[str, Any]) -> None:
        self._client, self._experiment = open_store(project)
        corpus = parameters["corpus"]
        self._tags = {
            "method": method,
            "corpus": corpus.name,
            "run_name": parameters["run_name"],
            "faces": "rendered" if corpus.is_rendered else "real",
            "version": __version__,
        }
        if commit := get_git_commit(str(project)):
            self._tags |= {"git_commit": commit, "mlflow.source.git.commit": commit}
        name = f"{method} {corpus.name}{' (rendered)' * corpus.is_rendered} {parameters['run_name']}"
        self._parent = self._client.create_run(self._experiment, tags=self._tags, run_name=name).info.run_id
        self._children: dict[str, str] = {}
        unused = [name for name in [*MODELS, "open_model"] if name not in method]
        own = {"method": method} | {name: value for name, value in parameters.items() if name not in unused}
        values = _flatten(to_jsonable_python(own))
        self._client.log_batch(self._parent, params=[Param(key, str(value)) for key, value in values])

    def log_curves(self, stage: str, trainings: dict[str, Trained]) -> None:
        for fold, trained in trainings.items():
            points = [
                (f"{stage}.{name}", value, int(row["epoch"]))
                for row in trained.curve
                for name, value in row.items()
                if name != "epoch"
            ]
            self._log(self._child(fold), points)

    def log_scores(self, metrics: dict[str, Any]) -> None:
        """Means under their bare names, so that runs of any method and corpus line up in a comparison."""
        scores = [
            *_numbers(metrics["mean"]),
            *_numbers(metrics["per_au"], "per_au."),
            *_numbers(metrics.get("per_class", {}), "per_class."),
            *_numbers(metrics.get("transfers", {}), "transfers."),
            *_numbers(metrics.get("auxiliary", {})),
        ]
        for row, variant in metrics.get("variants", {}).items():
            scores += _numbers(variant["mean"], f"variants.{row}.")
        self._log(self._parent, [(name, value, 0) for name, value in scores])
        self._client.set_tag(self._parent, "data_fingerprint", metrics["corpus"]["fingerprint"])
        for fold, means in metrics["per_fold"].items():
            self._log(self._child(fold), [(name, value, 0) for name, value in _numbers(means)])

    def log_tally(self, predictions: pd.DataFrame) -> None:
        """Enough for a paired test. The predictions themselves hold the corpus's labels, and stay on this machine."""
        self._client.log_text(self._parent, json.dumps(asdict(tally(predictions))), TALLY)

    def log_model(self, bundle: Path) -> None:
        log_bundle(self._client, self._experiment, self._parent, bundle, self._tags)

    def log_path(self, path: Path) -> None:
        self._client.log_artifact(self._parent, str(path))

    def close(self, status: str) -> None:
        for run in [*self._children.values(), self._parent]:
            self._client.set_terminated(run, status)

    def _child(self, fold: str) -> str:
        if fold not in self._children:
            tags = self._tags | {"mlflow.parentRunId": self._parent, "fold": fold}
            self._children[fold] = self._client.create_run(
                self._experiment, tags=tags, run_name=f"fold {fold}"
            ).info.run_id
        return self._children[fold]

    def _log(self, run: str, points: list[tuple[str, float, int]]) -> None:
        now = int(time.time() * 1000)
        self._client.log_batch(run, metrics=[Metric(name, value, now, step) for name, value, step in points])
