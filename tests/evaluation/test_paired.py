from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from au_pipeline.evaluation.metrics import score_predictions
from au_pipeline.evaluation.paired import f1_gain, paired_p_value
from au_pipeline.evaluation.tally import tally


@pytest.fixture
def pair():
    """People differ widely in how often they are missed, and the better model mends one miss of each."""
    person, frame = np.divmod(np.arange(800), 40)
    rows = pd.DataFrame({"subject": person, "video": "v", "frame": frame, "AU12": 0.5, "AU12_true": frame < 30})
    return [rows.assign(AU12_present=frame < person + found) for found in (6, 5)]


def test_the_gain_is_sure_where_the_two_scores_own_intervals_overlap(pair):
    gain, (better, worse) = f1_gain(*pair, 0), (f1_score(rows["AU12_true"], rows["AU12_present"]) for rows in pair)
    assert gain["f1_gain"] == pytest.approx(better - worse)
    assert 0 < gain["f1_gain_interval"][0] < gain["f1_gain"] < gain["f1_gain_interval"][1]
    assert score_predictions(pair[0], 0)["mean"]["f1_interval"][0] < worse


def test_a_model_gains_nothing_over_itself(pair):
    assert f1_gain(pair[0], pair[0], 0) == {"f1_gain": 0, "f1_gain_interval": [0, 0]}


def test_other_frames_are_refused(pair):
    with pytest.raises(ValueError, match="same frames"):
        f1_gain(pair[0], pair[1][1:], 0)


def test_the_p_value_is_that_of_swapping_people_in_every_way(pair):
    rows = pair[0][pair[0]["subject"] < 6]
    one, other = np.random.default_rng(0).random((2, len(rows))) < [[0.7], [0.6]]

    def difference(swapped):
        mask, truth = np.array(swapped)[rows["subject"]], rows["AU12_true"]
        return abs(f1_score(truth, np.where(mask, other, one)) - f1_score(truth, np.where(mask, one, other)))

    differences = np.array([difference(swapped) for swapped in product([False, True], repeat=6)])
    p = paired_p_value(*(tally(rows.assign(AU12_present=called)) for called in (one, other)), 0)
    assert 0 < p == np.mean(differences >= differences[0]) < 1


def test_one_person_gives_no_p_value(pair):
    assert paired_p_value(*(tally(rows[rows["subject"] == 0]) for rows in pair), 0) is None


def test_a_tally_leaves_out_unknown_labels_and_an_au_with_no_score(pair):
    unknown = pair[0].assign(AU12_true=pair[0]["AU12_true"].astype("Int8").mask(pair[0]["frame"] % 3 == 0))
    rows = unknown.assign(AU01=0.1, AU01_present=0, AU01_true=0)
    assert tally(rows).score == pytest.approx(score_predictions(rows, 0)["mean"]["f1"]) != tally(pair[0]).score
