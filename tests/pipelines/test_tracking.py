import re
import socket
import sys

import pandas as pd

from au_pipeline import Detector

PREDICT = """
import sys, au_pipeline, mlflow
mlflow.pyfunc.load_model(sys.argv[1]).predict([sys.argv[2]]).to_parquet(sys.argv[3])
"""


def test_a_logged_model_predicts_from_its_run_as_its_bundle_does(project, tmp_path):
    client, run = project.mlflow_run("smoke", method="fusion")
    video, table = project.videos / "videos/person000.mp4", tmp_path / "table.parquet"
    uri = f"runs:/{run.info.run_id}/model"
    project.run(sys.executable, "-c", PREDICT, uri, video, table, MLFLOW_TRACKING_URI=client.tracking_uri)
    expected = Detector.load(project.models("smoke").parent / "fusion/model").detect(video)
    pd.testing.assert_frame_equal(pd.read_parquet(table), expected, atol=1e-4)

    (model,) = client.get_run(run.info.run_id).outputs.model_outputs
    folder = project.path / "data/mlflow/artifacts/models" / model.model_id
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert {file.suffix for file in files} == {"", ".py", ".yaml", ".txt", ".json", ".onnx", ".npz"}
    texts = [file.read_text() for file in files if file.suffix not in (".onnx", ".npz")]
    assert not [text for text in texts if re.search(r"(?<![\w.])/[\w.-]+/", text)]  # an absolute path


def test_runs_from_mlflow_compare_as_those_on_disk_do(project):
    names = ["smoke/default/piap_df", "smoke/default/cjcrf"]
    run_id = project.mlflow_run("smoke", method="cjcrf")[1].info.run_id
    on_disk, tracked = (
        re.sub(r"Time a face.*|[ ─]+", " ", project.run("au-pipeline", "compare", *arguments))
        for arguments in (names, ["--mlflow", names[0], f"runs:/{run_id}"])
    )
    assert tracked == on_disk and "Size, MB" in tracked
    assert not (project.path / "mlflow.db").exists()  # MLflow's default store, which a careless call would make


def test_a_server_that_is_down_stops_the_run_before_any_node(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        command = ["kedro", "run", "--pipeline=cjcrf", "--env=smoke"]
        output = project.run(*command, status=1, MLFLOW_HTTP_REQUEST_MAX_RETRIES="0", **server)
    assert output.startswith("Error: MLflow says") and "unset MLFLOW_TRACKING_URI" in output
