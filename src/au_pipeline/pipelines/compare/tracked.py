"""Finished runs in MLflow."""

import json
from functools import partial
from pathlib import Path

from mlflow.entities import Run

from au_pipeline.errors import UserError
from au_pipeline.evaluation.tally import Tally
from au_pipeline.pipelines.compare.results import Found, Results
from au_pipeline.pipelines.logged_model import download_bundle
from au_pipeline.pipelines.tracked_run import TALLY
from au_pipeline.pipelines.tracking_store import open_store, plain_errors

_SCORED = "attributes.status = 'FINISHED' and tags.data_fingerprint LIKE '%'"  # which a fold's child run is not
_MOST_RUNS = 5000


class TrackedRuns:
    """Their files are downloaded into ``scratch``."""

    def __init__(self, project: Path, scratch: Path) -> None:
        self._client, self._experiment = open_store(project)
        self._scratch = scratch

    def latest(self) -> list[Found]:
        """The last to start under each corpus, run name and method."""
        with plain_errors():
            newest_first = self._client.search_runs([self._experiment], _SCORED, max_results=_MOST_RUNS)
        return list({str(found): found for found in map(self._found, reversed(newest_first))}.values())

    def with_id(self, run_id: str) -> Found:
        with plain_errors():
            run = self._client.get_run(run_id)
        if "data_fingerprint" not in run.data.tags:
            raise UserError(f"The MLflow run {run_id} is one fold, or has no scores. Give a whole, finished run's id.")
        return self._found(run)

    def _found(self, run: Run) -> Found:
        place = (run.info.run_id[:8], *(run.data.tags[tag] for tag in ("corpus", "run_name", "method")))
        return Found(place, partial(self._read, run.info.run_id))

    def _read(self, run_id: str) -> Results:
        client, folder = self._client, self._scratch / run_id
        folder.mkdir()
        with plain_errors():
            if TALLY not in {file.path for file in client.list_artifacts(run_id)}:
                raise UserError(
                    f"The MLflow run {run_id} has no {TALLY}, which the paired test needs. Give its folder instead, or "
                    "run it again: its finished training is kept."
                )
            files = (client.download_artifacts(run_id, name, str(folder)) for name in ("metrics.json", TALLY))
            metrics, counts = (json.loads(Path(file).read_bytes()) for file in files)
            return Results(metrics, Tally(**counts), download_bundle(client, run_id, folder))
