import json
import re
import shutil
from base64 import b64decode

import cv2
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import f1_score

from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.faces.finding import find_faces
from au_pipeline.media.frames import read_frames

AUS = ["AU04", "AU12", "AU25"]


def metrics_of(workspace, run):
    return json.loads((workspace.reporting("custom", run) / "metrics.json").read_text())


@pytest.fixture(scope="module")
def labels(workspace, own_corpus):
    """A table with three AUs and no landmarks, on which the run "own" has been made."""
    labels = pd.read_csv(own_corpus / "labels.csv").dropna(subset=AUS)[["file", "subject", "frame", *AUS]]
    labels["site"] = np.where(labels["subject"] < "person004", "<b>north", "south")
    labels.to_csv(own_corpus / "own.csv", index=False)
    workspace.train(own_corpus / "own.csv", "own")
    return labels


def test_changing_a_test_folds_labels_changes_nothing_of_that_fold(workspace, own_corpus, labels):
    changed, is_test = labels.copy(), labels["subject"].isin(metrics_of(workspace, "own")["folds"][0]["test"])
    changed.loc[is_test, AUS] = (labels.loc[is_test, AUS] == 0).astype(int)
    changed.to_csv(own_corpus / "changed.csv", index=False)
    shutil.rmtree(workspace.path / "data/06_models/.checkpoints/custom")  # so that everything trains again
    assert "already trained" not in workspace.train(own_corpus / "changed.csv", "changed")

    def results(run, fold):
        folder = workspace.models("custom", run) / f"folds/{fold}"
        rows = pd.read_parquet(workspace.reporting("custom", run) / "predictions.parquet").query("fold == @fold")
        files = [(folder / name).read_bytes() for name in ("weights.safetensors", "encoder.onnx")]
        return *files, read_manifest(folder).thresholds, rows.filter(regex=r"\d(_present)?$").to_dict()

    assert results("own", 0) == results("changed", 0)
    assert results("own", 1)[0] != results("changed", 1)[0]  # the change does reach folds that train on them
    assert metrics_of(workspace, "own")["per_fold"]["0"] != metrics_of(workspace, "changed")["per_fold"]["0"]


def test_each_group_is_scored_on_its_own_rows(workspace, labels):
    rows = pd.read_parquet(workspace.reporting("custom", "own") / "predictions.parquet").query("subject < 'person004'")
    north = metrics_of(workspace, "own")["per_group"]["site"]["<b>north"]
    assert (north["people"], north["frames"]) == (4, len(rows))
    f1 = [f1_score(rows[f"{au}_true"].astype(int), rows[f"{au}_present"]) for au in AUS]
    assert north["mean"]["f1"] == pytest.approx(np.mean(f1))
    assert "site: &lt;b&gt;north" in (workspace.reporting("custom", "own") / "report.html").read_text(encoding="utf-8")


def faces_shown(text):
    pictures = (np.frombuffer(b64decode(data), np.uint8) for data in re.findall(r'base64,([^"]+)', text))
    return sum(len(find_faces(cv2.imdecode(picture, cv2.IMREAD_COLOR_RGB))) for picture in pictures)


def test_no_face_of_a_users_corpus_reaches_mlflow(workspace, labels):
    client, run = workspace.mlflow_run("custom", "own")
    folders = [run.info.run_id, f"models/{client.get_run(run.info.run_id).outputs.model_outputs[0].model_id}"]
    paths = [path for folder in folders for path in (workspace.path / "data/mlflow/artifacts" / folder).rglob("*")]
    logged = {path.name: path for path in paths if path.is_file()}
    of_mlflow = {"MLmodel", "mlflow_detector.py", "conda.yaml", "python_env.yaml", "requirements.txt"}
    assert set(logged) - of_mlflow == {"report.html", "metrics.json", "tally.json", "model.json", "encoder.onnx"}
    report = logged["report.html"].read_text(encoding="utf-8")
    assert report.count("base64,") > 10 and faces_shown(report) == 0
    assert faces_shown((workspace.reporting("custom", "own") / "faces.html").read_text(encoding="utf-8")) > 5


def test_the_report_names_the_substitutes(workspace, labels):
    page = (workspace.reporting("custom", "own") / "report.html").read_text(encoding="utf-8").replace("&#39;", "'")
    assert "generator trained on each fold's training frames, with mesh landmarks" in page
    assert "identity encoder trained on each fold's training people" in page
    assert "rendered" not in page and "labels hidden" not in page


def test_stills_with_no_subjects_and_one_with_no_face(workspace, own_corpus, tmp_path):
    rows = [("blank.png", 1)]
    Image.new("RGB", (99, 99)).save(tmp_path / "blank.png")
    for frame in read_frames(own_corpus / "videos/person000.mp4"):
        Image.fromarray(frame.picture).save(tmp_path / f"{frame.index}.png")
        rows.append((f"{frame.index}.png", frame.index % 2))
    pd.DataFrame(rows, columns=["file", "smile"]).to_csv(tmp_path / "labels.csv", index=False)
    workspace.train(tmp_path, "stills", "corpus.columns.smile=AU12,rendering.auxiliary.people=5")

    notes = " ".join(metrics_of(workspace, "stills")["notes"])
    for phrase in ("counts as a person", "No face was found in 1 ", "rendered auxiliary people", "labels hidden"):
        assert phrase in notes
    predictions = pd.read_parquet(workspace.reporting("custom", "stills") / "predictions.parquet").set_index("video")
    assert len(predictions) == len(rows)
    assert predictions.loc["blank.png", ["AU12", "AU12_present", "AU12_true"]].tolist() == [0, 0, 1]
