import io
import tarfile

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score

from au_pipeline import Detector
from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.bundle.model import OPEN_MODEL
from au_pipeline.ensembles.open_model.selection import OTHER, default_outputs
from au_pipeline.facs import au_columns
from au_pipeline.pipelines.open_model.readings import CHANGES
from au_pipeline.rendering.expression import express
from au_pipeline.rendering.frame import draw_frame
from au_pipeline.rendering.staging import Light, Pose
from au_pipeline.rendering.timeline import AUS, COLUMN
from au_pipeline.rendering.video import cast


@pytest.fixture(scope="module")
def shipped():
    return Detector.load()


@pytest.fixture(scope="module")
def growing_smile():
    anatomy, person = cast(np.random.default_rng(1))
    levels = np.zeros((12, len(AUS)), np.float32)
    levels[4:, COLUMN[12]] = np.linspace(1, 5, 8)
    wall = np.full((224, 224, 3), 0.6, np.float32)
    frames = [draw_frame(person, weights, Pose(), Light(), wall)[0] for weights in express(anatomy.vertices, levels)[0]]
    return (255 * np.array(frames)).clip(0, 255).astype(np.uint8)


def members(folder, files):
    with tarfile.open(folder / f"{folder.name}.tar") as tar:
        return [np.array(Image.open(io.BytesIO(tar.extractfile(file).read())).convert("RGB")) for file in files]


def largest(detector, pictures):
    return detector.detect(pictures).drop_duplicates("input", ignore_index=True)


def test_it_is_small_and_shows_what_its_evidence_allows(parameters, pytestconfig):
    assert sum(file.stat().st_size for file in OPEN_MODEL.iterdir()) <= 10_000_000
    manifest = read_manifest(OPEN_MODEL)
    assert manifest.outputs == [*default_outputs(manifest.scores, parameters()["open_model"].bar), OTHER]
    assert len(manifest.thresholds) >= 12
    assert {f"AU{au:02d}" for au in (1, 2, 4, 6, 12, 15, 25, 26, 43)} <= set(manifest.thresholds)
    shown, _, left_out = (pytestconfig.rootpath / "docs/model-card.md").read_text().partition("## What is left out")
    for au in au_columns(manifest.all_outputs):
        row = next(line for line in (shown if au in manifest.outputs else left_out).splitlines() if f"| {au} " in line)
        assert f"| {manifest.scores['labelled'][au]['auc']:.2f}" in row


@pytest.mark.parametrize("options", [{}, {"smooth": 0.2}, {"baseline": "the first frame"}])
def test_intensity_agrees_with_presence(shipped, growing_smile, options):
    options = {"baseline": shipped.baseline(growing_smile[0])} if "baseline" in options else options
    table = shipped.detect(growing_smile, **options)
    for au in au_columns(table):
        present, intensity = table[f"{au}_present"] == 1, table[f"{au}_intensity"]
        assert (present == (table[au] >= 0.5)).all()
        assert intensity[present].between(1, 5).all() and (intensity[~present] == 0).all()
    assert table["AU12_intensity"].iloc[0] == 0 and table["AU12_intensity"].iloc[-1] > 3


def test_predict_needs_no_model(cli, clip):
    for name, *more in (["a.csv"], ["all.csv", "--all-outputs"], ["openface.csv", "--format", "openface"]):
        assert cli("predict", clip, "-o", name, *more).exit_code == 0
    table, everything = pd.read_csv("a.csv"), pd.read_csv("all.csv")
    assert table["AU12_present"][:10].sum() == 0 and table["AU12_present"][40:60].all()
    assert table["expression"][[0, 50]].tolist() == ["neutral", "happiness"]
    assert len(au_columns(table)) < len(au_columns(everything)) == 17
    assert pd.read_csv("openface.csv")["AU12_r"].equals(table["AU12_intensity"])


def test_real_smiles(shipped, real_data):
    labels = pd.read_csv(real_data / "genki/labels.csv").sort_values("file")[1::10]
    table = largest(shipped, members(real_data / "genki", labels["file"]))
    assert roc_auc_score(labels["smile"], table["AU12"]) >= 0.97


def test_unseen_london_people_at_rest_smiling_and_changed(shipped, real_data):
    labels = pd.read_csv(real_data / "london/labels.csv", dtype=str)
    labels = labels[~("london/" + labels["subject"]).isin(shipped.model.manifest.people_seen)]
    pictures = members(real_data / "london", labels["file"])
    table, is_neutral = largest(shipped, pictures), (labels["expression"] == "neutral").to_numpy()
    aus, present = au_columns(table), table.filter(like="_present")
    for au, recorded in shipped.model.manifest.scores["pairs"]["rises"].items():
        assert (table[au][~is_neutral].to_numpy() > table[au][is_neutral].to_numpy()).sum() == recorded
    assert present[is_neutral].mean().max() <= 0.2
    for change in CHANGES.values():
        assert (largest(shipped, list(map(change, pictures)))[aus] - table[aus]).abs().mean().max() < 0.05
