import json
import re
import subprocess
import time

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from au_pipeline.bundle.model import FaceView, Model
from au_pipeline.crops.recipe import Cut
from au_pipeline.crops.store import CropStore


@pytest.fixture
def metrics(project):
    return json.loads((project.reporting("smoke") / "metrics.json").read_text())


@pytest.fixture
def predictions(project):
    return pd.read_parquet(project.reporting("smoke") / "predictions.parquet")


def test_the_run_prints_scores_and_places_and_no_warning(project):
    assert re.search(
        r"rendered faces.*Mean +0\.\d+.*Model: +data/06.*Report: +data/08", project.first_output, re.DOTALL
    )
    assert not re.search("warn|deprecat|traceback", project.first_output, re.IGNORECASE)


def test_metrics_follow_from_one_out_of_fold_row_a_coded_frame(project, metrics, predictions):
    labels = pd.read_csv(project.videos / "labels.csv").dropna(subset="AU12").sort_values(["file", "frame"])
    aus = list(metrics["per_au"])
    assert len(aus) == 17
    np.testing.assert_array_equal(predictions[[f"{au}_true" for au in aus]].to_numpy(int), labels[aus] > 0)
    f1 = np.mean([f1_score(predictions[f"{au}_true"].astype(int), predictions[f"{au}_present"]) for au in aus])
    assert metrics["mean"]["f1"] == pytest.approx(f1)
    for number, fold in enumerate(metrics["folds"]):
        assert set(predictions["subject"][predictions["fold"] == number]) == set(fold["test"])
        seen = Model(project.models("smoke") / f"folds/{number}").manifest.people_seen
        assert {name for name in seen if name.startswith("smoke/")} == {
            f"smoke/{p}" for p in fold["train"] + fold["validation"]
        }


def test_predict_on_a_video_equals_the_model_on_its_stored_crops_and_the_torch_scores(project, predictions, tmp_path):
    tested = predictions[predictions["video"] == predictions["video"][predictions["fold"] == 0].iloc[0]]
    video, folder = tested["video"].iloc[0], project.models("smoke") / "model"
    project.run("au-pipeline", "predict", project.videos / video, "-o", tmp_path / "out.csv", "--model", folder)
    table, model = pd.read_csv(tmp_path / "out.csv"), Model(folder)
    stored = pd.read_parquet(project.path / "data/03_primary/smoke/default/crop_store.parquet")
    crops = CropStore(project.path / "data/02_intermediate/smoke").read(
        stored.query("role == 'corpus' and video == @video")
    )
    aus = model.manifest.outputs
    views = [FaceView(dict.fromkeys(model.recipes, Cut(crop, None)), None) for crop in crops]
    np.testing.assert_allclose(table[aus], model.predict(views), atol=1e-6)
    np.testing.assert_allclose(table[aus].iloc[tested["frame"]], tested[aus], atol=1e-5)
    assert table[aus].std().max() > 1e-4  # or the comparison would show nothing
    assert sorted(path.name for path in folder.iterdir()) == ["encoder.onnx", "model.json"]


def test_mlflow_has_the_run_with_a_child_for_each_fold(project, metrics):
    client, run = project.mlflow_run("smoke")
    assert run.info.status == "FINISHED"
    assert run.data.metrics["f1"] == pytest.approx(metrics["mean"]["f1"])
    assert run.data.params["piap_df.encoder.name"] == "test_resnet"
    assert run.data.params["method"] == "piap_df" and "cjcrf.stages" not in run.data.params
    assert run.data.tags["git_commit"] == project.run("git", "rev-parse", "HEAD").strip()
    assert run.data.tags["data_fingerprint"] == metrics["corpus"]["fingerprint"]
    assert {file.path for file in client.list_artifacts(run.info.run_id)} == {
        "metrics.json",
        "tally.json",
        "report.html",
    }
    children = client.search_runs([run.info.experiment_id], f"tags.mlflow.parentRunId='{run.info.run_id}'")
    assert sorted(child.data.tags["fold"] for child in children) == ["0", "1", "2"]
    assert [point.step for point in client.get_metric_history(children[0].info.run_id, "piap_encoder.loss")] == [1, 2]


def test_the_report_fetches_nothing(project):
    page = (project.reporting("smoke") / "report.html").read_text(encoding="utf-8")
    assert "on rendered faces" in page and "verification accuracy" in page
    assert "<script" not in page and set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}


def test_the_ablation_has_seven_rows_and_trains_only_the_four_that_are_new(project, metrics):
    output = project.run("kedro", "run", "--pipeline=piap_df_ablation", "--env", "smoke")
    rows = json.loads((project.reporting("smoke", method="piap_df_ablation") / "metrics.json").read_text())["variants"]
    assert list(rows) == ["plain", "pi_stage_2", "pi_stage_3", "ap", "df", "piap", "piap_df"]
    assert rows["piap_df"]["per_au"] == metrics["per_au"]
    assert len({rows[row]["mean"]["auc"] for row in ("plain", "pi_stage_2", "pi_stage_3", "ap", "piap")}) == 5
    assert all(0 <= row["mean"]["identity_probe"] <= 1 for row in rows.values())
    assert output.count("already trained") == 2 + 3 * 3
    # Nothing is rendered or prepared a second time.
    assert not re.search("(Rendering people|Counting frames|Finding faces|Aligning|Cropping) ", output)


def test_a_killed_run_resumes(project):
    params = "run_name=killed,refit=true,trainer.checkpoint_seconds=0,piap_df.schedules.encoder.epochs=5"
    command = ["kedro", "run", "--pipeline=piap_df", "--env", "smoke", "--params", params]
    checkpoints = project.path / "data/06_models/.checkpoints/smoke"
    with subprocess.Popen(
        command, cwd=project.path, env=project.environment(), stderr=subprocess.PIPE, text=True
    ) as run:
        next(line for line in run.stderr if line.startswith("Stage 3"))
        while run.poll() is None and not list(checkpoints.glob("*.unfinished.*")):
            time.sleep(0.005)
        run.kill()
    assert list(checkpoints.glob("*.unfinished.*"))
    project.run(*command)
    assert not list(checkpoints.glob("*.unfinished.*"))
    manifest = Model(project.models("smoke", "killed") / "model").manifest
    assert manifest.trained_on == "all but the validation people"
    assert sum(name.startswith("smoke/") for name in manifest.people_seen) == 9
