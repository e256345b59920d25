import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress


def test_kedro_viz_shows_the_papers_stages_in_layers(project):
    assert "Warning" not in project.run("kedro", "viz", "build")
    graph = json.loads((project.path / "build/api/main").read_text())
    assert graph["layers"] == ["corpus", "faces", "folds", "training", "evaluation", "results"]
    assert {"stage_1_train_PI_generator", "DF_train_teacher_and_student"} <= {node["name"] for node in graph["nodes"]}


def test_kedro_viz_does_not_look_online_for_updates(project):
    program = """
import sys, requests
sys.argv = ["kedro", "viz"]
requests.Session.send = lambda *args, **options: sys.exit("a request was sent")
import au_pipeline.settings
from kedro_viz.integrations.pypi import get_latest_version
from kedro_viz.api.rest.responses.version import get_version_response
print(bool(get_latest_version()), get_version_response().is_outdated)
"""
    assert project.run(sys.executable, "-c", program).strip() == "True False"


def test_the_ui_serves_the_projects_runs_on_loopback_and_tries_no_connection(project, tmp_path):
    (tmp_path / "docker").touch(0o755)  # where it finds this command, MLflow's server calls the daemon
    variables = project.environment(NETWORK_LOG=str(tmp_path / "log"), DOCKER_HOST="tcp://docker.invalid:1")
    variables["PATH"] += f"{os.pathsep}{tmp_path}"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}/api/2.0/mlflow/runs/get?run_id={project.mlflow_run('smoke')[1].info.run_id}"
    command, answer = ["au-pipeline", "ui", "--port", str(port)], None
    with subprocess.Popen(command, cwd=project.path, env=variables, start_new_session=True) as server:
        try:
            deadline = time.monotonic() + 120
            while not answer and server.poll() is None and time.monotonic() < deadline:
                time.sleep(0.5)
                with suppress(OSError):
                    answer = json.load(urllib.request.urlopen(address, timeout=30))
        finally:
            os.killpg(server.pid, signal.SIGKILL)
    assert answer["run"]["info"]["run_name"] == "piap_df smoke (rendered) default"
    assert not (tmp_path / "log").exists()
