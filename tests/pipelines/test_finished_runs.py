import json
from dataclasses import asdict
from types import SimpleNamespace

import pandas as pd
import pytest

from au_pipeline.bundle.manifest import Bundle, Manifest, write_bundle
from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold
from au_pipeline.pipelines.fusion.finished_runs import choose_runs, list_runs
from au_pipeline.pipelines.fusion.fitting_nodes import read_parts

FOLDS = {"0": Fold(["ann"], ["bo"], ["cy"])}
FRAMES = pd.DataFrame({"fold": "0", "part": ["validation", "test"], "subject": ["bo", "cy"], "video": "v", "frame": 0})


class Data:
    """The three folders in which runs leave their results."""

    def __init__(self, path):
        self.folders = [path / name for name in ("models", "outputs", "reports")]

    def add(self, place, fold=FOLDS["0"], labels="same", seen="own/ann", thresholds=(("AU12", 0.5),)):
        models, outputs, reports = (folder / place for folder in self.folders)
        table = FRAMES.assign(AU12=[0.2, 0.7])
        manifest = Manifest(models.name, ["AU12"], dict(thresholds), [], "own", False, "", [seen], {})
        write_bundle(Bundle(manifest, {"validation.parquet": table[:1].to_parquet(index=False)}), models / "folds/0")
        for folder in (outputs, reports):
            folder.mkdir(parents=True)
        table.to_parquet(outputs / "probabilities.parquet")
        (reports / "metrics.json").write_text(json.dumps({"corpus": {"fingerprint": labels}, "folds": [asdict(fold)]}))

    def choose(self, parts=None, run="default", folds=FOLDS):
        settings, corpus = SimpleNamespace(parts=parts), SimpleNamespace(fingerprint="same")
        return choose_runs(list_runs(*self.folders), settings, run, folds, corpus)

    def places(self, *arguments):
        return [str(run) for run in self.choose(*arguments).values()]

    def read(self):
        return read_parts(self.choose(), FRAMES.assign(person="own/" + FRAMES["subject"]), FOLDS)


@pytest.fixture
def data(tmp_path):
    return Data(tmp_path)


def test_by_default_it_takes_this_runs_au_methods(data):
    for place in ("default/a", "default/b", "default/fusion", "other/c"):
        data.add(place)
    data.add("default/expressions", thresholds=())
    assert data.places() == ["default/a", "default/b"]
    assert data.places(None, "other") == ["other/c"]
    assert data.places(["b", "other/c"], "params-0") == ["default/b", "other/c"]


def test_under_a_new_run_name_it_takes_the_only_run_that_fits_and_does_not_guess_among_several(data):
    data.add("default/a", labels="other")
    data.add("one/a")
    assert data.places(None, "params-0") == ["one/a"]
    data.add("two/a")
    with pytest.raises(UserError, match="These can be fused: one/a, two/a"):
        data.choose(None, "params-0")


def test_with_nothing_finished_it_says_what_to_run(data):
    with pytest.raises(UserError, match="--pipeline=piap_df"):
        data.choose()


@pytest.mark.parametrize(("parts", "message"), [(["b"], "default/b, which is not"), (["a", "default/a"], "twice")])
def test_wrong_parts_are_refused(data, parts, message):
    data.add("default/a")
    with pytest.raises(UserError, match=message):
        data.choose(parts)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fold": Fold(["bo"], ["ann"], ["cy"])}, "other folds"),
        ({"labels": "other"}, "other files or labels"),
        ({"seen": "own/cy"}, "has seen 1 of the people"),
    ],
)
def test_a_run_that_would_leak_is_refused(data, change, message):
    data.add("default/a", **change)
    with pytest.raises(UserError, match=message):
        data.read()


def test_refitting_needs_refitted_parts(data):
    data.add("default/a")
    with pytest.raises(UserError, match="without refit=true"):
        data.choose(folds=FOLDS | {"refit": Fold(["ann", "cy"], ["bo"], [])})


def test_probabilities_of_another_model_are_refused(data):
    data.add("default/a")
    assert list(data.read()["a"]["AU12"]) == [0.2, 0.7]
    FRAMES.assign(AU12=0.3).to_parquet(data.folders[1] / "default/a/probabilities.parquet")
    with pytest.raises(UserError, match="not those of fold 0's model"):
        data.read()
