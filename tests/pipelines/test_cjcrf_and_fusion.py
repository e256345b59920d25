import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from au_pipeline import Detector
from au_pipeline.bundle.manifest import read_manifest, write_manifest
from au_pipeline.bundle.model import Model
from au_pipeline.corpora.landmark_files import read_landmarks
from au_pipeline.errors import UserError
from au_pipeline.evaluation.landmarks import landmark_error, pupil_distance

PARTS = ["cjcrf", "dpattnet", "piap_df"]


def metrics_of(project, method, corpus="smoke", run="default"):
    return json.loads((project.reporting(corpus, run, method) / "metrics.json").read_text())


def folder_of(project, method):
    return project.models("smoke").parent / method


@pytest.mark.parametrize("method", ["cjcrf", "fusion"])
def test_predict_gives_the_scored_probabilities_and_landmarks_in_the_picture(project, method):
    scored = pd.read_parquet(project.reporting("smoke", method=method) / "predictions.parquet").query("fold == 0")
    scored = scored[scored["video"] == scored["video"].iloc[0]]
    table = Detector.load(folder_of(project, method) / "model").detect(project.videos / scored["video"].iloc[0])
    aus = list(metrics_of(project, method)["per_au"])
    # A rounding error can flip one of the Gibbs sampler's draws.
    assert np.quantile(np.abs(table[aus].iloc[scored["frame"]].to_numpy() - scored[aus].to_numpy()), 0.9) < 1e-3
    assert table[aus].std().max() > 0.01

    points, labels = metrics_of(project, "cjcrf")["landmarks"]["points"], pd.read_csv(project.videos / "labels.csv")
    file = labels["landmarks"][labels["file"] == scored["video"].iloc[0]].iloc[0]
    truth = read_landmarks(project.videos / file, table["frame"].to_numpy())
    fitted = np.dstack([table[[f"cascade_{axis}_{point}" for point in points]] for axis in "xy"])
    assert landmark_error(fitted, truth[:, points], pupil_distance(truth)).mean() < 0.2


@pytest.mark.parametrize(("method", "score"), [("cjcrf", "landmark_error"), ("fusion", "f1_gain")])
def test_it_is_tracked_and_reported_and_no_fold_saw_its_test_people(project, method, score):
    metrics = metrics_of(project, method)
    assert project.mlflow_run("smoke", method=method)[1].data.metrics[score] == pytest.approx(metrics["mean"][score])
    page = (project.reporting("smoke", method=method) / "report.html").read_text(encoding="utf-8")
    assert "on rendered faces" in page and set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}
    for number, fold in enumerate(metrics["folds"]):
        seen = read_manifest(folder_of(project, method) / f"folds/{number}").people_seen
        assert {name[6:] for name in seen if name.startswith("smoke/")} == {*fold["train"], *fold["validation"]}


def test_fusion_gives_each_part_the_scores_of_its_own_run(project):
    fused = metrics_of(project, "fusion")
    own = {part: metrics_of(project, part)["mean"]["f1"] for part in PARTS}
    assert {part: fused["variants"][part]["mean"]["f1"] for part in fused["parts"]} == pytest.approx(own)
    assert fused["mean"]["f1_gain"] == pytest.approx(fused["mean"]["f1"] - max(own.values()))


@pytest.mark.parametrize("method", ["cjcrf", "fusion"])
def test_a_bundle_whose_manifest_disagrees_with_its_file_is_refused(project, tmp_path, method):
    folder = shutil.copytree(folder_of(project, method) / "model", tmp_path / "model")
    manifest = read_manifest(folder)
    *earlier, last = manifest.parts
    write_manifest(replace(manifest, parts=[*earlier, replace(last, outputs=[*last.outputs, "more"])]), folder)
    with pytest.raises(UserError, match="damaged"):
        Model(folder)


def test_the_ablations_last_row_is_the_method_and_is_not_fitted_again(project):
    output = project.run("kedro", "run", "--pipeline=cjcrf_ablation", "--env", "smoke")
    rows = metrics_of(project, "cjcrf_ablation")["variants"]
    assert rows["validated"]["per_au"] == metrics_of(project, "cjcrf")["per_au"]
    assert output.count("already trained") == 2 * 3
    errors = {name: row["mean"]["landmark_error"] for name, row in rows.items()}
    assert errors["au"] == pytest.approx(errors["plain"]) and errors["shape"] != pytest.approx(errors["plain"])
    assert rows["au"]["mean"]["auc"] != rows["plain"]["mean"]["auc"]


def test_a_corpus_without_landmarks_is_told_so_and_its_report_shows_no_face(project, own_corpus):
    project.train(own_corpus / "labels.csv", "mesh", "corpus.use_landmarks=false", "cjcrf")
    page = (project.reporting("custom", "mesh", "cjcrf") / "report.html").read_text(encoding="utf-8")
    assert "stand for the truth" in page and "over faces" not in page
    assert "over faces" in (project.reporting("custom", "mesh", "cjcrf") / "faces.html").read_text(encoding="utf-8")
    assert metrics_of(project, "cjcrf")["landmarks"]["frames_from_mesh"] == 0
