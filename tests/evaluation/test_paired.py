import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from au_pipeline.evaluation.metrics import score_predictions
from au_pipeline.evaluation.paired import f1_gain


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
