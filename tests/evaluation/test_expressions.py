import numpy as np
import pandas as pd
import pytest

from au_pipeline.evaluation.folds import Fold
from au_pipeline.evaluation.metrics import score_predictions
from au_pipeline.evaluation.out_of_fold import pool_expressions
from au_pipeline.evaluation.transfers import Judge, Labelled, score_transfers


def test_scores_of_a_table_worked_out_by_hand():
    labels = pd.DataFrame({"subject": list("aaabbb"), "video": list("aaabbb"), "frame": [0, 1, 2] * 2})
    labels["expression"] = ["true", "true", "false", "true", "true", "rare"]
    # Fold 1 knows a further class, and finds no face in b's frame 1. Its validation row for a must not be used.
    said = pd.DataFrame(
        [
            *[("0", "a", 0, 0.9, 0.1, None), ("0", "a", 1, 0.2, 0.8, None), ("0", "a", 2, 0.3, 0.7, None)],
            *[("1", "b", 0, 0.6, 0.3, 0.1), ("1", "b", 2, 0.5, 0.1, 0.4), ("1", "a", 1, 1.0, 0.0, 0.0)],
        ],
        columns=["fold", "subject", "frame", "probability_true", "probability_false", "probability_rare"],
    )
    folds = {"0": Fold([], ["b"], ["a"]), "1": Fold([], ["a"], ["b"])}
    pooled = pool_expressions(said.assign(video=said["subject"]), labels, folds)
    assert pooled["expression"].fillna("").tolist() == ["true", "false", "false", "true", "", "true"]
    assert pooled["expression_true"].equals(labels["expression"])

    scores = score_predictions(pooled, 0)
    names = ["accuracy", "mean_recall", "baseline_accuracy", "baseline_mean_recall"]
    assert [scores["mean"][name] for name in names] == pytest.approx([3 / 6, (1 + 0 + 2 / 4) / 3, 4 / 6, 1 / 3])
    assert scores["mean"]["accuracy_interval"] == pytest.approx([1 / 3, 2 / 3])  # b twice, or a twice
    assert [(name, one["precision"]) for name, one in scores["per_class"].items()] == [
        ("false", 0.5),
        ("rare", None),
        ("true", pytest.approx(2 / 3)),
    ]
    assert scores["confusion"] == [[1, 0, 0, 0], [0, 0, 1, 0], [1, 0, 2, 1]]


def stripes(people, classes):
    """Stripes run one way or the other in the upper half by person, and in the lower half by class."""
    across = np.tile([0.0, 0, 1, 1], (24, 6))
    halves = np.stack([across[:12], across.T[:12]])
    pictures = np.concatenate([halves[people], halves[classes]], axis=1)
    return pictures + np.random.default_rng(0).normal(0, 0.05, pictures.shape)


@pytest.mark.parametrize(
    ("transfer", "expression", "person"),
    [
        (lambda faces, expressions: np.concatenate([faces[:, :12], expressions[:, 12:]], axis=1), 1, 1),
        (lambda faces, expressions: faces, 0.5, 1),
        (lambda faces, expressions: expressions, 1, 0.5),
    ],
)
def test_the_judges_tell_a_transfer_from_a_copy_of_either_picture(transfer, expression, person):
    people, classes = np.random.default_rng(1).integers(2, size=(2, 120))
    faces, expressions = (Labelled(stripes(people, classes), names) for names in (people, classes))
    scores = score_transfers(transfer, faces, expressions, Judge(expressions), 0)
    assert (scores["expression"], scores["person"]) == pytest.approx((expression, person), abs=0.12)
    assert scores["expression_on_real"] == scores["person_on_real"] == 1
