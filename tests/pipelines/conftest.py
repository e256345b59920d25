import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]


class Project:
    """A scratch copy of the project, used through its commands as a user would."""

    def __init__(self, path):
        self.path = path
        for name in ("conf", "dvc", "src"):
            shutil.copytree(SOURCE / name, path / name, ignore=shutil.ignore_patterns("local", "dvc.lock"))
        for name in (
            "pyproject.toml",
            "dvc.yaml",
            ".dvc/config",
            ".dvc/.gitignore",
            ".dvcignore",
            ".gitignore",
            ".telemetry",
            "conf/local/.gitkeep",
        ):
            (path / name).parent.mkdir(exist_ok=True)
            shutil.copy(SOURCE / name, path / name)
        self.run("git", "init")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Copy")

    def environment(self, **variables):
        inherited = {
            name: value for name, value in os.environ.items() if name not in ("MLFLOW_TRACKING_URI", "PYTHONPATH")
        }
        commands = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        return inherited | {"PATH": commands, "CUDA_VISIBLE_DEVICES": ""} | variables

    def run(self, *command, status=0, **variables):
        """All that the command prints."""
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.path,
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
def project(tmp_path_factory):
    """The copy, after `dvc repro` of the smoke configuration."""
    project = Project(tmp_path_factory.mktemp("project"))
    project.first_output = project.run("dvc", "repro", "dvc/smoke/dvc.yaml")
    project.second_output = project.run("dvc", "repro", "dvc/smoke/dvc.yaml")  # before any test adds to data/
    project.videos = project.path / "data/01_raw/smoke/people"
    return project


@pytest.fixture(scope="session")
def own_corpus(project, tmp_path_factory):
    """The smoke videos in a folder of their own, to play a user's corpus."""
    return shutil.copytree(project.videos, tmp_path_factory.mktemp("own") / "my study")
