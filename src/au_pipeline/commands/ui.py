"""`au-pipeline ui`."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from au_pipeline.errors import UserError


@click.command()
@click.option("--port", default=5000, show_default=True, type=click.IntRange(1, 65535))
def ui(port: int) -> None:
    """Open this project's runs in MLflow, for this machine only."""
    if not find_spec("mlflow"):
        raise UserError('This command needs the lab extra: run `pip install ".[lab]"` in the project.')
    from kedro.utils import find_kedro_project

    from au_pipeline.pipelines.tracking_store import open_store

    project = find_kedro_project(Path.cwd())
    if project is None:
        raise UserError(f"{Path.cwd()} is not inside an AU Pipeline project. Run this where you ran `kedro run`.")
    client, experiment = open_store(project)
    if client.tracking_uri.startswith("http"):
        raise UserError(f"MLFLOW_TRACKING_URI names a server, so the runs are there: {client.tracking_uri}")
    click.echo(f"MLflow is starting at http://127.0.0.1:{port}/#/experiments/{experiment}/runs (Ctrl-C stops it).")
    options = ["--backend-store-uri", client.tracking_uri, "--host", "127.0.0.1", "--port", str(port)]
    # One worker and no job runners start four times as fast, in a sixth of the memory.
    options += ["--workers", "1", "--no-serve-artifacts", "--uvicorn-opts", "--log-level error"]
    quiet = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "PYTHONWARNINGS": "ignore"}
    os.execve(sys.executable, [sys.executable, "-m", "mlflow", "server", *options], os.environ | quiet)
