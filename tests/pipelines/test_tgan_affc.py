import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from au_pipeline import Detector
from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.errors import UserError
from au_pipeline.pipelines.shared.prediction import require_expressions


@pytest.fixture(scope="module")
def results(project):
    """The smoke run's folder of reports."""
    if not project.reporting("smoke", method="tgan_affc").exists():
        project.run("kedro", "run", "--pipeline=tgan_affc", "--env", "smoke", "--tags=learn")
    return project.reporting("smoke", method="tgan_affc")


def read(folder):
    return json.loads((folder / "metrics.json").read_text()), pd.read_parquet(folder / "predictions.parquet")


def models(project, corpus="smoke", run="default"):
    return project.models(corpus, run).with_name("tgan_affc")


def test_metrics_follow_from_one_out_of_fold_row_an_expression(project, results):
    metrics, predictions = read(results)
    labels = pd.read_csv(project.videos / "labels.csv").dropna(subset="expression")
    assert predictions["expression_true"].tolist() == labels["expression"].tolist()
    assert metrics["mean"]["accuracy"] == pytest.approx(accuracy_score(labels["expression"], predictions["expression"]))
    assert metrics["mean"]["baseline_accuracy"] == pytest.approx(1 / 7)
    for number, fold in enumerate(metrics["folds"]):
        assert set(predictions["subject"][predictions["fold"] == number]) == set(fold["test"])
        seen = set(read_manifest(models(project) / f"folds/{number}").people_seen)
        extras = {f"auxiliary/extra00{number}" for number in range(3)}
        assert seen == extras | {f"smoke/{person}" for person in fold["train"] + fold["validation"]}


def test_the_au_methods_never_see_the_expression_clips(project):
    frames = pd.read_parquet(project.path / "data/05_model_input/smoke/default/fold_frames/0.parquet")
    assert frames["video"].str.startswith("videos/").all() and "expression" not in frames


def test_one_pass_gives_aus_and_the_expressions_that_were_scored(project, results):
    tested = read(results)[1].query("fold == 0").head(7)
    folder = models(project) / "model"
    table = Detector.load([project.models("smoke") / "model", folder]).detect(project.videos / tested["video"].iloc[0])
    np.testing.assert_allclose(table.filter(like="expression_"), tested.filter(like="probability_"), atol=1e-5)
    assert table["expression_fear"].std() > 1e-4  # or the comparison would show nothing
    assert table["expression"].tolist() == tested["expression"].tolist() and table["AU12"].notna().all()
    assert sorted(path.name for path in folder.iterdir()) == ["classifier.onnx", "model.json"]


def test_mlflow_and_the_report_have_the_run(project, results):
    metrics, (client, run) = read(results)[0], project.mlflow_run("smoke", method="tgan_affc")
    assert run.data.metrics["accuracy"] == pytest.approx(metrics["mean"]["accuracy"])
    assert {"identity_probe", "per_class.fear.recall", "transfers.identity_branch.person"} <= set(run.data.metrics)
    assert run.data.params["tgan_affc.loss_weights.consistency"] == "1.0"
    logged = {file.path for file in client.list_artifacts(run.info.run_id)}
    assert logged == {"metrics.json", "tally.json", "report.html"} and len(run.outputs.model_outputs) == 1
    page = (results / "report.html").read_text(encoding="utf-8")
    assert "Confusion matrix" in page and page.count("image/jpeg") == 7 + 6 * (1 + 7)
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}


def test_the_ablation_has_nine_rows_and_reuses_the_main_gan(project, results):
    params = "run_name=rows,tgan_affc.ablation_folds=1"
    output = project.run("kedro", "run", "--pipeline=tgan_affc_ablation", "--env", "smoke", "--params", params)
    metrics, _ = read(project.reporting("smoke", "rows", "tgan_affc_ablation"))
    assert len(metrics["variants"]) == 9 and len(metrics["folds"]) == output.count("already trained") == 1
    assert metrics["variants"]["affc"]["mean"]["accuracy"] == read(results)[0]["per_fold"]["0"]["accuracy"]
    stages = (project.path / "data/06_models/smoke/rows/stages").iterdir()
    assert len({json.loads(stage.read_text())["0"]["key"] for stage in stages}) == 7


def test_own_classes_by_picture_from_a_pre_trained_gan_and_then_scored(project, results, own_corpus):
    labels = pd.read_csv(own_corpus / "labels.csv").dropna(subset="expression")[
        ["file", "subject", "frame", "expression"]
    ]
    labels["expression"] = np.where(labels["expression"] == "fear", "fear", "<i>other</i>")
    labels.assign(site=labels["subject"] < "person004").to_csv(table := own_corpus / "classes.csv", index=False)
    more = f"tgan_affc.folds_by_picture=true,folds.count=2,start_from={models(project)}"
    output = project.train(table, "classes", more, "tgan_affc")
    assert "2 folds by picture" in output and "same people are in training and test" in output
    folder = project.reporting("custom", "classes", "tgan_affc")
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;other" in page and "<i>other" not in page and "site: true" in page
    assert "image/jpeg" not in page and "image/jpeg" in (folder / "faces.html").read_text(encoding="utf-8")
    seen = read_manifest(models(project, "custom", "classes") / "model").people_seen
    assert sum(name.startswith("custom/person") for name in seen) == 9 and any("smoke/" in name for name in seen)

    output = project.train(table, "scored", f"model={models(project) / 'model'}", "score")
    metrics, predictions = read(project.reporting("custom", "scored", "score"))
    assert "does not know <i>other</i>" in output and len(predictions) == len(labels)
    assert metrics["per_class"]["<i>other</i>"]["recall"] == 0


@pytest.mark.parametrize(("classes", "cause"), [([], "no expression labels"), (["fear"] * 2, "only the expression")])
def test_fewer_than_two_classes_are_refused(classes, cause):
    with pytest.raises(UserError, match=cause):
        require_expressions(pd.DataFrame({"expression": classes}))
