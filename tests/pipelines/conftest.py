import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from au_pipeline.rendering.corpus import render_corpus
from au_pipeline.telemetry import SWITCHES

# A user's shell has none of these, and some libraries keep silent when they see a test or CI.
NOT_INHERITED = {*SWITCHES, "MLFLOW_TRACKING_URI", "PYTEST_CURRENT_TEST", "CI", "GITHUB_ACTIONS", "DO_NOT_TRACK"}


class Project:
    """A workspace of the installed wheel, used through its commands as a user would."""

    def __init__(self, path, installed):
        self.path, self.installed = path, installed
        self.run("au-pipeline", "init", ".")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Start")

    def environment(self, **variables):
        inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        commands = os.pathsep.join([str(self.installed / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
        return inherited | {"PATH": commands, "PYTHONPATH": str(self.installed), "CUDA_VISIBLE_DEVICES": ""} | variables

    def run(self, *command, status=0, cwd=None, **variables):
        """All that the command prints."""
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd or self.path,
            env=self.environment(**variables),
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def train(self, table, run_name, more="", pipeline="piap_df", **options):
        params = f"corpus.path={table},run_name={run_name},preset=smoke,{more}".rstrip(",")
        return self.run("kedro", "run", f"--pipeline={pipeline}", "--env", "custom", "--params", params, **options)

    def reporting(self, corpus, run="default", method="piap_df"):
        return self.path / "data/08_reporting" / corpus / run / method

    def models(self, corpus, run="default"):
        return self.path / "data/06_models" / corpus / run / "piap_df"

    def mlflow_run(self, corpus, run="default", method="piap_df"):
        """A client, and the parent run."""
        from mlflow import MlflowClient

        client = MlflowClient(f"sqlite:///{self.path}/data/mlflow/mlflow.db")
        experiment = client.get_experiment_by_name("au-pipeline").experiment_id
        runs = client.search_runs(
            [experiment], f"tags.corpus='{corpus}' and tags.run_name='{run}' and tags.method='{method}'"
        )
        return client, [run for run in runs if "fold" not in run.data.tags][-1]


@pytest.fixture(scope="session")
def installed(pytestconfig, tmp_path_factory):
    """A folder with the built wheel installed in it. On PYTHONPATH it hides the checkout, and borrows all else."""
    folder = tmp_path_factory.mktemp("installed")
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, pytestconfig.rootpath], check=True)
    shutil.copy(Path(__file__).with_name("network_watch.py"), folder / "sitecustomize.py")
    return folder


@pytest.fixture(scope="session")
def project(installed, tmp_path_factory):
    """A workspace after `dvc repro` of the smoke configuration. ``network_log`` has its attempts to connect."""
    project = Project(tmp_path_factory.mktemp("project"), installed)
    project.run("au-pipeline", "setup")
    project.network_log = tmp_path_factory.mktemp("network") / "log"
    project.network_log.touch()
    project.first_output = project.run("dvc", "repro", "dvc/smoke/dvc.yaml", NETWORK_LOG=str(project.network_log))
    project.second_output = project.run("dvc", "repro", "dvc/smoke/dvc.yaml")  # before any test adds to data/
    project.videos = project.path / "data/01_raw/smoke/people"
    return project


@pytest.fixture(scope="session")
def smoke_videos(parameters, tmp_path_factory):
    """The smoke configuration's people, rendered without a run."""
    return render_corpus(parameters()["rendering"].corpus, tmp_path_factory.mktemp("rendered"), "person", 1).parent


@pytest.fixture(scope="session")
def workspace(installed, smoke_videos, tmp_path_factory):
    """A workspace with no run in it. Tests that need none take this one, and run beside those of ``project``."""
    workspace = Project(tmp_path_factory.mktemp("workspace"), installed)
    workspace.videos = smoke_videos
    return workspace


@pytest.fixture(scope="session")
def own_corpus(smoke_videos, tmp_path_factory):
    """The smoke videos in a folder of their own, to play a user's corpus."""
    return shutil.copytree(smoke_videos, tmp_path_factory.mktemp("own") / "my study")
