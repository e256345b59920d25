"""`au-pipeline ui`."""

import os
import socket
import sys
from pathlib import Path

import click

from au_pipeline.errors import UserError

_HOST = "127.0.0.1"


@click.command()
@click.option("--port", default=5000, show_default=True, type=click.IntRange(1, 65535))
def ui(port: int) -> None:
    """Open this project's runs in MLflow, for this machine only."""
    from au_pipeline.pipelines.tracking_store import open_store, store_folder
    from au_pipeline.workspace.finding import current_workspace

    project = current_workspace()
    if project is None:
        raise UserError(f"{Path.cwd()} is not inside an AU Pipeline project. Run this where you ran `kedro run`.")
    client, experiment = open_store(project)
    if client.tracking_uri.startswith("http"):
        raise UserError(f"MLFLOW_TRACKING_URI names a server, so the runs are there: {client.tracking_uri}")
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise UserError(f"Port {port} is taken or closed to you. Choose another with --port.") from error
    log = store_folder(project) / "ui.log"
    click.echo(
        f"MLflow is starting at http://{_HOST}:{port}/#/experiments/{experiment}/runs?workflowType=machine_learning"
    )
    click.echo(f"Ctrl-C stops it. Its log is {os.path.relpath(log)}")
    # One worker and no job runners start four times as fast, in a sixth of the memory.
    options = ["--backend-store-uri", client.tracking_uri, "--host", _HOST, "--port", str(port), "--workers", "1"]
    switches = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_ENABLE_AI_GATEWAY": "false"}
    switches["PATH"] = ""  # where it finds a `docker` command, it connects to the daemon to remove containers
    with log.open("w") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    command = [sys.executable, "-m", "mlflow", "server", "--no-serve-artifacts", *options]
    os.execve(sys.executable, command, os.environ | switches)
