"""Where MLflow keeps this project's runs."""

import os
from pathlib import Path

from filelock import FileLock
from mlflow import MlflowClient

EXPERIMENT = "au-pipeline"


def store_folder(project: Path) -> Path:
    return project / "data" / "mlflow"


def open_store(project: Path) -> tuple[MlflowClient, str]:
    """A client and the experiment's id: on ``MLFLOW_TRACKING_URI`` if set, else on SQLite in the project."""
    folder = store_folder(project)
    folder.mkdir(parents=True, exist_ok=True)
    elsewhere = os.environ.get("MLFLOW_TRACKING_URI")
    with FileLock(folder / ".lock"):  # two runs that create the database at once crash
        client = MlflowClient(elsewhere or f"sqlite:///{(folder / 'mlflow.db').as_posix()}")
        if experiment := client.get_experiment_by_name(EXPERIMENT):
            if experiment.lifecycle_stage == "deleted":  # its name stays taken, and it takes no runs
                client.restore_experiment(experiment.experiment_id)
            return client, experiment.experiment_id
        artifacts = None if elsewhere else (folder / "artifacts").as_uri()
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return client, client.create_experiment(EXPERIMENT, artifacts, kind)
