import json

import numpy as np
import pandas as pd
import pytest

from au_pipeline import Detector
from au_pipeline.errors import UserError
from au_pipeline.pipelines.dpattnet.training_nodes import plan_patches
from au_pipeline.pipelines.dpattnet_ablation.nodes import check_settings

MODEL = "data/06_models/smoke/default/dpattnet/model"


@pytest.fixture(scope="module")
def tested(project):
    """Fold 0's predictions, and the AUs."""
    table = pd.read_parquet(project.reporting("smoke", method="dpattnet") / "predictions.parquet").query("fold == 0")
    return table, [name for name in table if len(name) == 4 and name.startswith("AU")]


def test_predict_streams_to_the_scores_of_the_run(project, tested, tmp_path):
    table, aus = tested
    rows = table[table["video"] == table["video"].iloc[0]]
    video = project.videos / rows["video"].iloc[0]
    project.run("au-pipeline", "predict", video, "-o", tmp_path / "out.csv", "--model", MODEL)
    streamed = pd.read_csv(tmp_path / "out.csv")
    np.testing.assert_allclose(streamed[aus].iloc[rows["frame"]], rows[aus], atol=1e-4)
    assert streamed[aus].std().max() > 1e-3  # or the comparison would show nothing


def test_score_streams_to_the_scores_of_the_run(project, tested):
    table, aus = tested
    people = ",".join(table["subject"].unique())
    params = f"run_name=streamed,model={MODEL},folds.test_people=[[{people}]]"
    prepared = project.path / "data/02_intermediate/smoke"
    shards = set(prepared.rglob("*"))
    project.run("kedro", "run", "--pipeline=score", "--env=smoke", "--params", params)
    assert set(prepared.rglob("*")) == shards  # or DVC would call preparation changed
    scored = pd.read_parquet(project.reporting("smoke", "streamed", "score") / "predictions.parquet")
    np.testing.assert_allclose(scored[aus], table[aus], atol=1e-4)


def test_the_bundle_runs_on_real_clips_and_stills(project, real_data):
    files = [real_data / name for name in ("pyfeat/face_noface.mov", "pyfeat/multi_face.jpg", "intel/again.mkv")]
    table = Detector.load(project.path / MODEL).detect(files)
    assert set(table["success"]) == {0, 1}
    assert table["face_id"].max() == 4
    assert table["AU12"].between(0, 1).equals(table["success"].astype(bool))


def test_the_ablation_has_four_rows_and_reuses_the_full_one(project):
    output = project.run("kedro", "run", "--pipeline=dpattnet_ablation", "--env=smoke", "--tags=learn")
    assert output.count("already trained") == 3
    folder = project.reporting("smoke", method="dpattnet_ablation")
    metrics = json.loads((folder / "metrics.json").read_text())
    full = json.loads((project.reporting("smoke", method="dpattnet") / "metrics.json").read_text())
    aucs = [variant["mean"]["auc"] for variant in metrics["variants"].values()]
    assert len(set(aucs)) == 4
    assert aucs[-1] == pytest.approx(full["mean"]["auc"])
    assert sum(metrics["softmax_attention"]["AU25"].values()) == pytest.approx(1, abs=1e-4)
    assert sum(metrics["attention"]["AU25"].values()) > 2
    assert (folder / "report.html").read_text().count("<figcaption>Softmax") == len(metrics["attention"])
    assert "variants.only_3d.f1" in project.mlflow_run("smoke", method="dpattnet_ablation")[1].data.metrics


def test_a_corpus_of_stills_is_offered_the_2d_variant(parameters):
    stills = pd.DataFrame({"role": "corpus", "video": ["a.png", "b.png"], "AU12": [0, 1]})
    with pytest.raises(UserError, match=r"only stills.*dpattnet\.branches=2d"):
        plan_patches(parameters()["dpattnet"], stills, stills)
    assert plan_patches(parameters(dpattnet={"branches": "2d"})["dpattnet"], stills, stills).alignment == "frontal"


def test_the_ablation_refuses_to_call_a_variant_the_full_method(parameters):
    with pytest.raises(UserError, match="varies"):
        check_settings(parameters(dpattnet={"attention": "softmax"})["dpattnet"], None)
