import re

import pandas as pd
import pytest

from au_pipeline.errors import UserError


def check(output, pattern):
    (message,) = re.findall(r"Error: (.*)", output, re.DOTALL)
    assert re.search(pattern, message, re.DOTALL), message
    assert len(message) < 600 and "Traceback" not in output


def unreadable_video(labels, folder):
    (folder / "broken.mp4").write_text("not a video")
    return labels.replace({"videos/person000.mp4": "broken.mp4"})


@pytest.mark.parametrize(
    ("spoil", "pattern"),
    [
        (unreadable_video, r"broken\.mp4.*not a video.*copy it again"),
        (lambda labels, _: labels[["file", "frame"]], r"bad\.csv.*no AU column.*corpus\.columns"),
        (
            lambda labels, _: labels.assign(subject=labels["subject"] > "person003"),
            "2 coded people, fewer than its 3 folds.*Add",
        ),
        (
            lambda labels, _: labels[["file", "frame", "AU12", "AU25"]].assign(AU04=0),
            r"AU04 is never present.*aus=\[12,25\]",
        ),
    ],
)
def test_a_bad_corpus(workspace, own_corpus, spoil, pattern):
    spoil(pd.read_csv(own_corpus / "labels.csv"), own_corpus).to_csv(own_corpus / "bad.csv", index=False)
    output = workspace.train(own_corpus / "bad.csv", "bad", pipeline="prepare", status=1)
    check(output, pattern)
    assert "Finding faces" not in output


def test_the_remedy_for_an_au_that_never_occurs_works(workspace, own_corpus):
    pd.read_csv(own_corpus / "labels.csv").dropna(subset="AU04").assign(AU04=0).to_csv(
        own_corpus / "flat.csv", index=False
    )
    workspace.train(own_corpus / "flat.csv", "flat", "corpus.aus=[12,25],seed=1", pipeline="prepare")
    labels = pd.read_parquet(workspace.path / "data/03_primary/custom/flat/labels.parquet")
    assert list(labels.filter(regex=r"AU\d\d$")) == ["AU12", "AU25"]


def test_a_missing_folder(workspace):
    check(
        workspace.train("nowhere/corpus", "bad", pipeline="prepare", status=1),
        "nowhere/corpus does not exist.*Give the path",
    )


@pytest.mark.parametrize(("pipeline", "what"), [("prepare", "anny"), ("piap_df", "encoder")])
def test_no_network_for_the_first_download(workspace, tmp_path, pipeline, what):
    offline = {
        "AU_PIPELINE_ASSETS": str(tmp_path),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": "",
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(tmp_path),
    }
    output = workspace.run("kedro", "run", f"--pipeline={pipeline}", status=1, **offline)
    check(output, f"Cannot download.*{what}.*au-pipeline setup.*AU_PIPELINE_ASSETS")


def test_a_mistyped_parameter_stops_the_run_before_any_node(workspace):
    output = workspace.run("kedro", "run", "--pipeline=piap_df", "--params", "trianer.device=cpu", status=1)
    assert output.startswith("Error: Wrong parameters") and "Did you mean trainer?" in output


@pytest.mark.parametrize(
    ("values", "pattern"),
    [
        ({"piap_df": {"schedules": {"joint": {"epoch": 3}}}}, r"joint\.epoch: there is no such.*mean epochs"),
        ({"piap_df": {"schedules": {"joint": {"epochs": "many"}}}}, "valid integer.*'many'"),
        ({"folds": {"count": 1}}, r"folds\.count.*equal to 2"),
        ({"crops": {"size": 8}}, r"crops\.size"),
        ({"preset": "huge"}, "demo, paper, smoke"),
        ({"run_name": "../elsewhere"}, "run_name"),
        ({"corpus": {"path": "labels.csv"}}, "--env custom"),
        ({"env": "custom"}, r"corpus\.path=labels\.csv"),
        ({"env": "cutsom"}, "Choose from.*custom"),
    ],
)
def test_wrong_parameters(parameters, values, pattern):
    with pytest.raises(UserError, match=pattern):
        parameters(**values)
