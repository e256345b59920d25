from dataclasses import asdict

import pytest
import torch

from au_pipeline.errors import UserError
from au_pipeline.evaluation.folds import Fold
from au_pipeline.pipelines.shared.starting import choose_starts
from au_pipeline.training.checkpoints import save_tensors
from au_pipeline.training.starts import read_start, take_weights
from au_pipeline.training.trained import Trained

FOLDS = {"0": Fold(["b"], ["c"], ["a"]), "1": Fold(["a"], ["c"], ["b"])}


@pytest.fixture
def run(tmp_path):
    """An earlier run on FOLDS of the corpus called x, with a refitted model."""
    for fold, people in {"0": "bc", "1": "ac", "refit": "abc"}.items():
        trained = Trained(fold, ["AU01"], [f"x/{person}" for person in people], [], 0)
        save_tensors(tmp_path / f"folds/{fold}/weights", {"part.weight": torch.ones(1, 2)}, asdict(trained))
    return tmp_path


def keys(starts):
    return [start.trained.key for start in starts.values()]


def test_each_fold_starts_from_a_model_that_has_not_seen_its_test_people(run):
    assert keys(choose_starts(run, "weights", FOLDS, "x")) == ["0", "1"]
    assert keys(choose_starts(run / "model", "weights", FOLDS, "other")) == ["refit", "refit"]
    with pytest.raises(UserError, match="seen 1 of fold 1's test people, such as 'x/b'"):
        choose_starts(run / "folds/0", "weights", FOLDS, "x")
    with pytest.raises(UserError, match="holds no weights to start from"):
        choose_starts(run / "nowhere", "weights", FOLDS, "x")


def test_weights_are_taken_only_by_a_network_of_the_same_shape(run):
    start, layer = read_start(run / "folds/0/weights"), torch.nn.Linear(2, 1, bias=False)
    take_weights(layer, start, "part.", required=True)
    assert layer.weight.tolist() == [[1, 1]]
    with pytest.raises(UserError, match="another encoder"):
        take_weights(torch.nn.Linear(3, 1, bias=False), start, "part.", required=True)
