"""The wheel, away from the checkout."""

import shutil
import sys

import pandas as pd
import pytest
import yaml

from au_pipeline import Detector
from au_pipeline.bundle.model import OPEN_MODEL
from au_pipeline.facs import au_columns
from au_pipeline.workspace.starter import starter_names

# The script, in a process that can import nothing but the base install.
BASE_INSTALL = """
import sys
from importlib.metadata import packages_distributions, requires
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

def with_dependencies(name):
    needs = (Requirement(line) for line in requires(name) or [])
    names = [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    return {canonicalize_name(name)}.union(*map(with_dependencies, names))

base = with_dependencies("au-pipeline")
for module, owners in packages_distributions().items():
    if base.isdisjoint(map(canonicalize_name, owners)):
        sys.modules.setdefault(module, None)

from au_pipeline.main import main
main()
"""


def test_the_workspace_runs_the_wheel_and_not_the_checkout(workspace):
    program = "import au_pipeline; print(*au_pipeline.__path__)"
    assert workspace.run(sys.executable, "-c", program).strip() == str(workspace.installed / "au_pipeline")
    assert not (workspace.path / "src").exists()


def test_the_wheel_holds_the_starter_files_and_no_others(installed, pytestconfig):
    folder = installed / "au_pipeline/workspace/starter_files"
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    assert names == starter_names(pytestconfig.rootpath) and "conf/bp4d/parameters.yml" in names


def test_the_base_install_predicts_and_plots_with_no_network(workspace, tmp_path):
    workspace.run(sys.executable, "-c", BASE_INSTALL, "setup")
    video, table, log = workspace.videos / "videos/person000.mp4", tmp_path / "aus.csv", tmp_path / "network"
    for call in (["predict", video, "-o", table], ["plot", table, "-o", tmp_path / "timeline.html"]):
        workspace.run(sys.executable, "-c", BASE_INSTALL, *call, NETWORK_LOG=str(log))
    assert pd.read_csv(table)["AU12"].count() == 32 and not log.exists()


@pytest.mark.parametrize("call", ["check .", "init new", "ui"])
def test_a_command_that_needs_the_lab_says_so(workspace, call):
    output = workspace.run(sys.executable, "-c", BASE_INSTALL, *call.split(), status=2)
    assert "needs the lab extra" in output and "Traceback" not in output


def test_check_works_outside_any_project(workspace, tmp_path):
    command = ["au-pipeline", "check", workspace.videos, "--no-contact-sheet", "--params", "preparation.workers=1"]
    assert "No errors" in workspace.run(*command, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_check_takes_the_parameters_of_the_workspace_round_it(workspace, tmp_path):
    workspace.run("au-pipeline", "init", tmp_path)
    (tmp_path / "conf/custom/parameters_own.yml").write_text("folds: {count: 99}")
    command = ["au-pipeline", "check", workspace.videos, "--no-contact-sheet", "--params", "preparation.workers=1"]
    assert "99 folds" in workspace.run(*command, cwd=tmp_path / "conf")


def test_score_steadies_the_open_model_as_predict_does(workspace):
    workspace.train(workspace.videos, "open", f"model={OPEN_MODEL},preparation.workers=1", "score")
    scored = pd.read_parquet(workspace.reporting("custom", "open", "score") / "predictions.parquet")
    video = scored["video"].iloc[0]
    rows, aus = scored[scored["video"] == video], au_columns(scored)
    predicted = Detector.load().detect(workspace.videos / video).set_index("frame").loc[rows["frame"]]
    assert rows[aus].to_numpy() == pytest.approx(predicted[aus].to_numpy(), abs=1e-3)


def test_the_smoke_run_tries_no_connection(project):
    assert project.network_log.read_text() == ""


def test_kedro_reports_nothing_outside_a_workspace_either(workspace, tmp_path):
    workspace.run("kedro", "info", cwd=tmp_path, NETWORK_LOG=str(tmp_path / "log"))
    assert not (tmp_path / "log").exists()


def test_the_watch_notes_an_attempt(workspace, tmp_path):
    program = "import sys; sys.audit('socket.connect', None, ('example.invalid', 80))"
    workspace.run(sys.executable, "-c", program, status=1, NETWORK_LOG=str(tmp_path / "log"))
    assert "example.invalid" in (tmp_path / "log").read_text()


def test_the_stages_code_dependency_follows_the_installed_package(workspace, tmp_path):
    stages = yaml.safe_load((workspace.path / "dvc.yaml").read_text())["stages"]
    assert "installed_code.txt" in stages["piap_df"]["deps"]
    other = shutil.copytree(workspace.installed / "au_pipeline", tmp_path / "au_pipeline")

    def code(folder):
        workspace.run("dvc", "repro", "installed_code", PYTHONPATH=str(folder))
        return (workspace.path / "installed_code.txt").read_text()

    first = code(workspace.installed)
    assert code(tmp_path) == first
    (other / "reporting/templates/page.html").write_text("")
    assert code(tmp_path) != first
