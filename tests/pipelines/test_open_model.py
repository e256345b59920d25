import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest
from PIL import Image

from au_pipeline import Detector
from au_pipeline.ensembles.open_model.examples.renders import rendered_stills
from au_pipeline.ensembles.open_model.examples.targets import PRESENCE, TARGETS
from au_pipeline.ensembles.open_model.photographs import training_photographs
from au_pipeline.ensembles.open_model.settings import PhotographSettings
from au_pipeline.errors import UserError

TINY = """
preparation: {workers: 1}
open_model:
  photographs: {folder: sets, training_labels: training.csv, checking_labels: checking.csv, london_test_share: 0.25}
  examples: {rendered_people: 3, copies_a_photograph: 1, actions_a_photograph: 4}
  pixels:
    encoder: {name: test_efficientnet.r160_in1k, pretrained: false}
    last_stage: 4
    schedule: {epochs: 1, min_epoch_steps: 3, max_epoch_steps: 3, batch_size: 4}
  shape: {width: 16, schedule: {epochs: 1, min_epoch_steps: 3, max_epoch_steps: 3, batch_size: 4}}
  bar: {auc: 0, positives: 2, recall: 0}
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Rendered faces play the photographs. Each person has one that is labelled neutral and one smiling."""
    folder, rng, rows = tmp_path_factory.mktemp("open"), np.random.default_rng(0), []
    for name, people in (("london", 4), ("fairface", 4), ("genki", 2)):
        (place := folder / "sets" / name).mkdir(parents=True)
        own = []
        for person in range(people):
            for smile, (picture, *_) in enumerate(rendered_stills(rng, 2)):
                Image.fromarray(picture).save(place / (file := f"{person}_{smile}.png"))
                own.append([file, person, ["neutral", "smiling"][smile], smile, "some", "any"])
                is_checked = name == "genki" or (name == "fairface" and person > 1)
                rows.append({"set": name, "file": file, "is_checked": is_checked} | dict.fromkeys(PRESENCE, 0))
                rows[-1] |= {"AU12": smile, "expression": ["neutral", "happiness"][smile]}
        columns = ["file", "subject", "expression", "smile", "race", "gender"]
        pd.DataFrame(own, columns=columns).to_csv(place / "labels.csv", index=False)
    for is_checked, labels in pd.DataFrame(rows).groupby("is_checked"):
        labels.to_csv(folder / ("checking.csv" if is_checked else "training.csv"), index=False)
    return folder


@pytest.fixture(scope="module")
def made(workspace, pytestconfig):
    shutil.copytree(pytestconfig.rootpath / "conf", workspace / "conf")
    shutil.copy(pytestconfig.rootpath / "pyproject.toml", workspace)
    (workspace / "src").mkdir()
    (workspace / "conf/open_model/parameters.yml").write_text(TINY)
    command = [Path(sys.executable).with_name("kedro"), "run", "--pipeline=open_model", "--env=open_model"]
    done = subprocess.run(command, cwd=workspace, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return workspace / "data/06_models/open_model/default/open_model/model"


@pytest.fixture
def settings(workspace):
    return PhotographSettings(workspace / "sets", workspace / "training.csv", workspace / "checking.csv", 0.25, 0.25)


def test_the_table_has_only_what_reached_the_bar(made, workspace):
    picture = workspace / "sets/genki/0_0.png"
    shown, everything = (Detector.load(made, all_outputs=choice).detect(picture) for choice in (False, True))
    assert list(shown.filter(regex=r"^AU\d\d$")) == ["AU12"]
    classes = shown.filter(like="expression_")
    assert list(classes) == ["expression_happiness", "expression_neutral", "expression_other"]
    assert classes.sum(axis=1).item() == pytest.approx(1, abs=1e-5)
    assert set(TARGETS) <= set(everything) and everything["AU12"].equals(shown["AU12"])


def test_no_tested_or_checked_person_was_seen(made, settings):
    seen = set(json.loads((made / "model.json").read_text())["people_seen"])
    photographs = training_photographs(settings, 0)
    assert (photographs["part"] == "test").sum() == 2
    assert seen == set(photographs["person"][photographs["part"] != "test"])


def test_large_weights_are_float16(made):
    large = [weights for weights in onnx.load(made / "network.onnx").graph.initializer if np.prod(weights.dims) > 4096]
    assert {weights.data_type for weights in large} == {onnx.TensorProto.FLOAT16}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"set": "genki", "file": "0_0.png"}, "learns only from fairface and london"),
        ({"set": "fairface", "file": "3_0.png"}, "fairface/3 is in both"),
        ({"file": "lost.png"}, "names lost.png"),
        ({"AU12": 3}, "row 2: an AU must be 0, 1 or empty"),
        ({"set": "nowhere"}, "There is no folder"),
    ],
)
def test_wrong_training_labels_are_refused(settings, tmp_path, change, message):
    labels = pd.read_csv(settings.training_labels)
    labels.loc[0, list(change)] = list(change.values())
    labels.to_csv(tmp_path / "wrong.csv")
    with pytest.raises(UserError, match=message):
        training_photographs(replace(settings, training_labels=tmp_path / "wrong.csv"), 0)
