import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from au_pipeline.evaluation.folds import Fold
from au_pipeline.evaluation.metrics import mean_over_people, score_predictions, weighted_auc, weighted_f1
from au_pipeline.evaluation.out_of_fold import pool_predictions
from au_pipeline.evaluation.thresholds import tune_threshold


def table(subjects, truth, probability):
    columns = {"AU12": probability, "AU12_present": probability >= 0.3, "AU12_true": pd.array(truth, "Int8")}
    return pd.DataFrame({"subject": subjects, **columns})


@pytest.mark.parametrize("seed", range(5))
def test_weighted_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, person, weights = rng.random(300) < 0.3, rng.integers(12, size=300), rng.integers(4, size=(12, 3))
    score = np.round(truth * 0.3 + rng.random(300), 1)  # with many ties
    for column in range(3):
        weight = weights[person, column]
        assert weighted_auc(score, truth, person, weights)[column] == pytest.approx(
            roc_auc_score(truth, score, sample_weight=weight)
        )
        assert weighted_f1(score > 0.6, truth, person, weights)[column] == pytest.approx(
            f1_score(truth, score > 0.6, sample_weight=weight)
        )


def test_scores_worked_by_hand_leave_unknown_labels_out():
    rows = table(list("aabbc"), [1, 1, 0, 0, None], np.array([0.9, 0.35, 0.4, 0.1, 0.99]))
    mean = score_predictions(rows, 0)["mean"]
    assert [mean[name] for name in ("f1", "f1_at_half", "auc", "baseline_f1")] == pytest.approx(
        [0.8, 2 / 3, 0.75, 2 / 3]
    )


def test_intervals_are_over_people_so_more_frames_of_the_same_people_do_not_narrow_them():
    rng = np.random.default_rng(0)
    truth = (rng.random(200) < 0.4).astype(int)
    rows = table(np.arange(200) // 10, truth, truth * 0.2 + rng.random(200) * 0.5)
    once, tenfold = (score_predictions(pd.concat([rows] * times), 0)["mean"] for times in (1, 10))
    assert once["f1_interval"][0] < once["f1"] < once["f1_interval"][1]
    assert tenfold["f1_interval"] == pytest.approx(once["f1_interval"])


def test_the_interval_of_a_mean_is_about_two_standard_errors():
    scores = mean_over_people(pd.DataFrame({"right": [0, 1] * 200}), 0)
    assert scores["right"] == pytest.approx(0.5)
    assert scores["right_interval"] == pytest.approx([0.451, 0.549], abs=0.006)


def test_the_tuned_threshold_is_near_half_the_best_f1_for_calibrated_scores():
    # Lipton, Elkan and Naryanaswamy (2014). For uniform scores that is (3 - sqrt 5) / 2.
    rng = np.random.default_rng(0)
    probability = rng.random(200_000)
    truth = (rng.random(200_000) < probability).astype(float)
    assert tune_threshold(probability, truth) == pytest.approx((3 - 5**0.5) / 2, abs=0.04)


def test_a_threshold_lies_mid_gap_or_at_half_when_a_class_is_missing():
    probability = np.array([0.001, 0.01, 0.2, 0.7, 0.05])
    assert 0.02 < tune_threshold(probability, np.array([0, 0, 1, 1, np.nan])) < 0.1
    assert tune_threshold(probability, np.zeros(5)) == 0.5


def test_a_coded_frame_with_no_face_is_absent_and_each_fold_uses_its_own_model_and_threshold():
    labels = pd.DataFrame({"subject": list("aab"), "video": list("aab"), "frame": [0, 1, 0], "AU12": [1.0, 1.0, 0.0]})
    probabilities = pd.DataFrame(
        [("0", "a", "a", 0, 0.4), ("1", "b", "b", 0, 0.4), ("0", "b", "b", 0, 0.9)],
        columns=["fold", "subject", "video", "frame", "AU12"],
    )
    folds = {"0": Fold([], ["b"], ["a"]), "1": Fold([], ["a"], ["b"])}
    pooled = pool_predictions(probabilities, {"0": {"AU12": 0.3}, "1": {"AU12": 0.6}}, labels, folds)
    expected = [[0, True, 0.4, 1, 1], [0, False, 0, 0, 1], [1, True, 0.4, 0, 0]]
    assert pooled[["fold", "face_found", "AU12", "AU12_present", "AU12_true"]].to_numpy().tolist() == expected
