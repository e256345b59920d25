import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from au_pipeline import Detector, find_events, summarise
from au_pipeline.bundle.manifest import read_manifest, write_manifest

CLASSES = ['=1+1, "<b>"', "happiness", "present"]
COLUMNS = [f"expression_{name}" for name in CLASSES]


@pytest.fixture(scope="module")
def class_bundle(colour_bundle, tmp_path_factory):
    """Its classes are red, green and blue under awkward names, so skin gets the first."""
    folder, manifest = (
        shutil.copytree(colour_bundle, tmp_path_factory.mktemp("classes") / "m"),
        read_manifest(colour_bundle),
    )
    parts = [replace(manifest.parts[0], outputs=COLUMNS)]
    write_manifest(replace(manifest, method="colours", outputs=COLUMNS, thresholds={}, parts=parts), folder)
    return folder


def test_two_models_give_one_table_with_what_each_gives_alone(detector, contrast_bundle, class_bundle, pictures):
    frames = [pictures[0], pictures[0] * 0]
    both, classes = (Detector.load(models).detect(frames) for models in ([contrast_bundle, class_bundle], class_bundle))
    for alone in (detector.detect(frames), classes):
        pd.testing.assert_frame_equal(both[alone.columns], alone)
    assert both["expression"].fillna("").tolist() == [CLASSES[0], ""]
    assert 0 < both["expression_present"][0] < 1


def test_class_names_stay_text_in_every_output(cli, run, class_bundle, clip):
    done = run(clip, "--model", class_bundle, "-o", "a.csv", "--end", "0.3", "--events", "--summary", "--elan")
    assert done.exit_code == 0, done.output
    table, events, summary = (pd.read_csv(f"a{kind}.csv") for kind in ("", ".events", ".summary"))
    assert set(table["expression"]) == {f"'{CLASSES[0]}"} and {"AU12_present", *COLUMNS} <= set(table)
    assert COLUMNS[0] in set(events["event"]) and summary[f"{COLUMNS[0]}_share"].tolist() == [1]
    assert json.loads(Path("a.csv.json").read_text())["model"]["method"] == "linear and colours"
    assert cli("plot", "a.csv", "-o", "a.html").exit_code == cli("plot", "a.csv", "-o", "a.png").exit_code == 0
    page = Path("a.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;" in page and "<b>" not in page


def test_pyfeat_gets_its_own_names_for_its_classes(cli, class_bundle, clip):
    cli("predict", clip, "--model", class_bundle, "-o", "a.parquet", "--end", "0.1", "--format", "pyfeat")
    assert {"happiness", "expression_present"} <= set(pd.read_parquet("a.parquet"))


def test_models_that_overlap_and_a_baseline_without_aus_are_refused(cli, run, colour_bundle, class_bundle, clip):
    assert "both predict AU01" in run(clip, "--model", colour_bundle, "-o", "a.csv").output
    call = ["predict", clip, "-o", "a.csv", "--model", class_bundle]
    assert "both predict the expression" in cli(*call, "--model", class_bundle).output
    assert "A baseline corrects AUs" in cli(*call, "--baseline", "0-1").output


def test_an_expression_lasts_while_it_is_the_likeliest():
    smile = np.array([0.1, 0.6, 0.9, 0.7, 0.2])
    table = pd.DataFrame({"frame": range(5), "expression_calm": 1 - smile, "expression_smile": smile})
    table = table.assign(input="a", timestamp=table["frame"] / 10, face_id=0, success=1, reliable=1, blink=0)
    table = table.assign(eye_openness_left=0.3, eye_openness_right=0.3)
    events = find_events(table, 0.2)
    assert events[["event", "onset", "peak", "offset"]].to_numpy().tolist() == [["expression_smile", 0.1, 0.2, 0.4]]
    assert summarise(table)[["expression_smile_share", "expression_calm_events"]].to_numpy().tolist() == [[0.6, 2]]
