import numpy as np
import pytest
from scipy.special import expit, logit

from au_pipeline.ensembles.fusion.weights import calibrated_threshold, choose_shrinkage, fill_thresholds, fit_weights
from au_pipeline.shape.fusion import Panel
from au_pipeline.shape.prior import ShapePrior
from au_pipeline.shape.rbm import Rbm


def drawn(weights, frames):
    """Opinions, and labels that follow them by the given weights."""
    rng = np.random.default_rng(0)
    opinions = rng.normal(0, 2, (frames, *np.shape(weights)))
    opinions[..., -1] = 1
    return opinions, 1.0 * (rng.random(opinions.shape[:2]) < expit((opinions * weights).sum(axis=2)))


def test_known_weights_are_recovered_despite_unknown_labels():
    weights = [[1, 0, -1], [0.3, 0.8, 0.5]]
    opinions, labels = drawn(weights, 20_000)
    labels[::2, 0] = np.nan
    np.testing.assert_allclose(fit_weights(opinions, labels, 1), weights, atol=0.08)


def test_a_part_that_misleads_is_ignored_and_not_inverted():
    assert fit_weights(*drawn([[1, -1, 0]], 2000), 1)[0, 1] == 0


def test_an_au_with_no_label_takes_the_weights_of_the_others():
    opinions, labels = drawn([[1, 0.5, 0]] * 2, 2000)
    labels[:, 1] = np.nan
    np.testing.assert_allclose(*fit_weights(opinions, labels, 10), atol=0.01)


@pytest.mark.parametrize(("weights", "expected"), [([[1, 0.5, 0]] * 12, 1000), ([[2, 0, 0], [0, 2, 0]] * 6, 0.1)])
def test_aus_get_weights_of_their_own_only_if_they_differ(weights, expected):
    assert choose_shrinkage(*drawn(weights, 100), np.arange(100) // 10, [0.1, 1000]) == expected


def test_one_validation_person_gets_the_firmest_shrinkage():
    assert choose_shrinkage(*drawn([[2, 0, 0], [0, 2, 0]], 100), np.zeros(100), [0.1, 1000]) == 1000


def test_the_threshold_is_the_best_one_for_calibrated_probabilities():
    # For uniform probabilities, F1 at t is 2(1 - t²) / (3 - 2t), which peaks at (3 - √5) / 2.
    probability, luck = np.random.default_rng(0).random((2, 50_000))
    truth = np.where(np.arange(50_000) % 3, luck < probability, np.nan)
    assert calibrated_threshold(probability, truth) == pytest.approx((3 - 5**0.5) / 2, abs=0.005)


def test_an_au_that_the_validation_people_never_show_takes_the_others_mean_threshold():
    unseen = calibrated_threshold(np.array([0.1, 0.2]), np.zeros(2))
    assert fill_thresholds({"AU01": 0.2, "AU02": unseen, "AU04": 0.4})["AU02"] == pytest.approx(0.3)
    assert fill_thresholds({"AU01": unseen}) == {"AU01": 0.5}


def test_the_prior_speaks_of_an_au_from_the_other_aus_and_is_silent_without_a_face():
    # One hidden unit makes two AUs agree: the states 00, 10, 01 and 11 weigh 1 + e⁻⁴, 2/e², 2/e² and 1 + e⁻⁴.
    rbm = Rbm(np.zeros((6, 1)), np.full((2, 1), 4.0), np.zeros(6), np.full(2, -2.0), np.full(1, -4.0))
    landmarks = np.random.default_rng(0).normal(size=(3, 68, 2))
    landmarks[2] = np.nan
    prior = ShapePrior(landmarks[0, :3], np.zeros((2, 3, 2)), np.eye(6), rbm, 12, 1, 1)
    probabilities = np.array([[0.9, 0.2], [0.9, 0.7], [0.9, 0.2]])[..., None]
    opinions = Panel(np.arange(3), np.full(2, 0.5), prior).opinions(probabilities, landmarks)
    same, mixed = 1 + np.exp(-4), 2 * np.exp(-2)
    expected = np.log((0.9 * same + 0.1 * mixed) / (0.9 * mixed + 0.1 * same))
    np.testing.assert_allclose(opinions[:, 1, 1], [expected, expected, 0], atol=1e-4)
    np.testing.assert_allclose(opinions[..., :1], logit(probabilities))
