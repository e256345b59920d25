"""Where MLflow keeps this project's runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from au_pipeline.errors import UserError

EXPERIMENT = "au-pipeline"

_SWITCHES = {
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "3",  # its own 7 wait four minutes, in silence, for a server that is down
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_UV_AUTO_DETECT": "false",  # or a project's uv.lock is copied into each model
}


def store_folder(project: Path) -> Path:
    return project / "data" / "mlflow"


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except MlflowException as error:
        at_fault = os.environ.get("MLFLOW_TRACKING_URI") and error.error_code != "RESOURCE_DOES_NOT_EXIST"
        remedy = " Check that server, or unset MLFLOW_TRACKING_URI." if at_fault else ""
        raise UserError(f"MLflow says: {error.message.rstrip('.')}.{remedy}") from error


def open_store(project: Path) -> tuple[MlflowClient, str]:
    """A client and the experiment's id: on ``MLFLOW_TRACKING_URI`` if set, else on SQLite in the project."""
    for name, value in _SWITCHES.items():
        os.environ.setdefault(name, value)
    folder = store_folder(project)
    folder.mkdir(parents=True, exist_ok=True)
    elsewhere = os.environ.get("MLFLOW_TRACKING_URI")
    with FileLock(folder / ".lock"), plain_errors():  # two runs that create the database at once crash
        client = MlflowClient(elsewhere or f"sqlite:///{(folder / 'mlflow.db').as_posix()}")
        if experiment := client.get_experiment_by_name(EXPERIMENT):
            if experiment.lifecycle_stage == "deleted":  # its name stays taken, and it takes no runs
                client.restore_experiment(experiment.experiment_id)
            return client, experiment.experiment_id
        artifacts = None if elsewhere else (folder / "artifacts").as_uri()
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return client, client.create_experiment(EXPERIMENT, artifacts, kind)
