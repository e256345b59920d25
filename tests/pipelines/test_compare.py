import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from au_pipeline.corpora.summary import CorpusSummary
from au_pipeline.evaluation.folds import Fold
from au_pipeline.main import main
from au_pipeline.pipelines.shared.scoring import score

PERSON, FRAME = np.divmod(np.arange(160), 20)
FRAMES = pd.DataFrame(
    {"subject": [f"p{n}" for n in PERSON], "video": "v", "frame": FRAME, "fold": 0, "face_found": True}
)
ODD_CLASS = "[a]|<b>&_50%"


def aus(missed, au="AU12"):
    """Half the frames have the AU, and each person's first few are missed."""
    present = (missed <= FRAME) & (FRAME < 10)
    return FRAMES.assign(**{au: present * 0.9, f"{au}_present": present, f"{au}_true": FRAME < 10})


def expressions(wrong):
    truth = np.where(FRAME < 10, ODD_CLASS, "neutral")
    return FRAMES.assign(expression=np.where(wrong > FRAME, "neutral", truth), expression_true=truth)


def add(place, predictions, rendered=False):
    corpus = CorpusSummary(place.split("/")[0], rendered, True, 8, len(predictions), 0, 0, {}, 0, [], "")
    metrics = score(predictions, {"0": Fold([], [], sorted({*predictions["subject"]}))}, corpus, {"notes": []}, 0)
    folder = Path("data/08_reporting", place)
    folder.mkdir(parents=True)
    predictions.to_parquet(folder / "predictions.parquet")
    (folder / "metrics.json").write_text(json.dumps(metrics))
    return folder


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """The command, in an empty project."""
    (tmp_path / "pyproject.toml").write_text('[tool.kedro]\npackage_name = "au_pipeline"')
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["compare", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


def row(output, title):
    return re.search(rf"^ +{title} (.*)", output, re.MULTILINE)[1].split()


def columns(output):
    return [line.split() for line in re.findall(r"^ +Baseline +(.*)", output, re.MULTILINE)]


def test_runs_are_ranked_and_tested_in_pairs_and_expressions_stand_apart(compare):
    add("own/default/cjcrf", aus(5))
    add("own/default/piap_df", aus(0).sample(frac=1, random_state=0))
    add("own/default/dpattnet", aus(0))
    add("own/default/tgan_affc", expressions(4), rendered=True)
    add("own/default/cjcrf_ablation", aus(1))
    output = compare()
    assert columns(output) == [["dpattnet", "piap_df", "cjcrf"], ["tgan_affc"]]
    assert row(output, "Mean F1")[::2] == ["0.667", "1.000", "1.000", "0.667"]
    assert row(output, "Below the best by")[2:] == ["0.333", "0.333-0.333"]
    assert row(output, "Paired test, p") == ["1.000", f"{3 * 2 / 2**8:.3f}"]  # three pairs, and all eight people agree
    assert row(output, "Accuracy")[::2] == ["0.500", "0.800"]
    assert "Action units: F1\n" in output and "accuracy, on rendered faces" in output


def test_a_run_is_found_by_any_end_of_its_name_or_by_any_of_its_folders(compare, tmp_path):
    add("own/default/cjcrf", aus(1))
    longer = add("own/long/cjcrf", aus(2))
    add("own/long/cjcrf_ablation", aus(2))
    assert columns(compare("cjcrf", "cjcrf_ablation")) == [["cjcrf", "cjcrf_ablation"]]
    for second in ("long/cjcrf", "own/long/cjcrf", longer, longer.parent, "data/06_models/own/long/cjcrf"):
        assert columns(compare("cjcrf", second, "default/cjcrf")) == [["default/cjcrf", "long/cjcrf"]]
    copy = shutil.copytree(longer, tmp_path / "theirs/default/cjcrf")
    assert columns(compare("cjcrf", copy)) == [["own/default/cjcrf", "theirs/default/cjcrf"]]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (aus(1)[:-20], r"test people differ \(8 and 7, with p7 only in cjcrf\)"),
        (aus(1, "AU04"), "AUs differ, with AU04 only in piap_df"),
        (aus(1)[1:], "test frames or labels differ"),
        (aus(1).assign(AU12_true=FRAME < 11), "test frames or labels differ"),
    ],
)
def test_runs_with_other_test_people_or_labels_are_refused(compare, other, cause):
    add("own/default/cjcrf", aus(1))
    add("own/default/piap_df", other)
    assert re.search(f"Cannot rank cjcrf against piap_df: their {cause}", compare("-o", "a.md", status=2))
    assert not Path("a.md").exists()


def test_wrong_calls_say_what_there_is(compare):
    assert "No method has finished" in compare(status=2)
    folder = add("one/default/cjcrf", aus(1))
    add("two/default/cjcrf", aus(1))
    assert "several corpora" in compare(status=2)
    assert "Say which: one/default/cjcrf, two/default/cjcrf" in compare("cjcrf", status=2)
    assert "called cjrcf. There are: one/default/cjcrf" in compare("cjrcf", status=2)
    assert ".html, .md or .tex" in compare(folder, "-o", "a.pdf", status=2)
    aus(2).to_parquet(folder / "predictions.parquet")
    assert "is not that of predictions.parquet" in compare(folder, status=2)
    (folder / "metrics.json").write_text("{")
    assert f"Cannot use the run in {folder}" in compare(folder, status=2)


def test_a_papers_scores_are_marked_as_its_own_and_given_by_au_only_on_its_corpus(compare):
    for corpus in ("own", "disfa"):
        add(f"{corpus}/default/piap_df", aus(0))
    elsewhere, at_home = compare("own/default/piap_df"), compare("disfa/default/piap_df")
    assert columns(elsewhere) == [["piap_df"]] and row(elsewhere, "Its paper's own score") == ["0.644", "on", "BP4D"]
    assert columns(at_home) == [["piap_df", "piap_df's", "paper"]] and "not reproduced here" in at_home
    assert (row(at_home, "AU12")[-1], row(at_home, "Mean F1")[-1]) == ("0.797", "0.638")


def test_names_stay_text_in_every_format(compare):
    add("own/default/tgan_affc", expressions(4))
    add("own/default/$x_^", expressions(5))
    assert ODD_CLASS in compare("tgan_affc", "$x_^", "-o", "a.md", "-o", "a.tex", "-o", "a.html")
    markdown, latex, page = (Path(f"a.{suffix}").read_text(encoding="utf-8") for suffix in ("md", "tex", "html"))
    assert r"| \[a\]\|\<b\>\&\_50% |  | 0.600 (0.600-0.600) |" in markdown and r"| tgan_affc | \$x\_^ |" in markdown
    assert r"{[}a]\textbar{}\textless{}b\textgreater{}\&\_50\% &  & 0.600" in latex and "(0.600--0.600)" in latex
    assert r"tgan\_affc & \$x\_\textasciicircum{} \\" in latex
    assert "[a]|&lt;b&gt;&amp;_50%" in page and "<b>&" not in page


def test_the_dvc_stage_compares_every_model_with_its_size_and_speed(project):
    table = (project.reporting("smoke").parent / "comparison.md").read_text()
    rows = [line[2:-2].split(" | ") for line in table.splitlines() if line.startswith("|")]
    cells = {row[0]: row[2:] for row in reversed(rows)}  # of the first table
    assert sorted(cells[""]) == ["cjcrf", "dpattnet", "fusion", "piap_df"] and "| tgan_affc |" in table
    sizes, times = (
        dict(zip(cells[""], map(float, cells[title]), strict=True)) for title in ("Size, MB", "Time a face, ms")
    )
    assert sizes["piap_df"] == round((project.models("smoke") / "model/encoder.onnx").stat().st_size / 1e6, 1)
    assert sizes["fusion"] == max(sizes.values()) and times["fusion"] > 0
