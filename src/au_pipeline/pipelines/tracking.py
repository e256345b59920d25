"""Logging to MLflow. A dataset is logged only if the catalog marks it with ``track``."""

import atexit
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from au_pipeline.pipelines.datasets import marked
from au_pipeline.pipelines.methods import MODELS

if TYPE_CHECKING:
    from au_pipeline.pipelines.tracked_run import TrackedRun


class TrackingHooks:
    """Opens a run at the first result, so that preparation and refused input leave none."""

    def __init__(self) -> None:
        self._run: TrackedRun | None = None
        self._kinds: dict[str, str] = {}

    @hook_impl
    def before_pipeline_run(self, run_params: dict[str, Any], pipeline: Pipeline, catalog: DataCatalog) -> None:
        self._run_params, self._catalog = run_params, catalog
        self._kinds = {name: marked(catalog, name, "track") for name in pipeline.all_outputs()}
        if os.environ.get("MLFLOW_TRACKING_URI") and any(self._kinds.values()):
            from au_pipeline.pipelines.tracking_store import open_store

            open_store(Path(run_params["project_path"]))  # a server that is down stops the run before it trains

    @hook_impl
    def after_dataset_saved(self, dataset_name: str, data: Any) -> None:
        if not (kind := self._kinds.get(dataset_name)):
            return
        from au_pipeline.pipelines.tracking_store import plain_errors

        path = self._catalog[dataset_name].filepath  # type: ignore[attr-defined]
        with plain_errors():
            self._run = self._run or self._open()
            if kind == "curves":
                self._run.log_curves(dataset_name, data)
            if kind == "tally":
                self._run.log_tally(data)
            if kind == "model":
                self._run.log_model(path)
            if kind == "metrics":
                self._run.log_scores(data)
            if kind in ("metrics", "artifact"):
                self._run.log_path(path)

    @hook_impl
    def after_pipeline_run(self) -> None:
        self._close("FINISHED")

    @hook_impl
    def on_pipeline_error(self) -> None:
        self._close("FAILED")

    def _open(self) -> "TrackedRun":
        from au_pipeline.pipelines.tracked_run import TrackedRun

        atexit.register(self._close, "KILLED")  # Kedro has no hook for Ctrl-C
        method = "+".join(self._run_params["pipeline_names"] or MODELS[:1])
        project = Path(self._run_params["project_path"])
        return TrackedRun(project, method, self._catalog.load("parameters"))

    def _close(self, status: str) -> None:
        if self._run:
            self._run.close(status)
        self._run = None
