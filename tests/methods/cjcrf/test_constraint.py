from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from au_pipeline.errors import UserError
from au_pipeline.methods.cjcrf.constraint import descent, dreamt_aus, learn_prior
from au_pipeline.methods.cjcrf.settings import RbmSettings
from au_pipeline.shape.procrustes import fit_onto
from au_pipeline.shape.rbm import Rbm

SETTINGS = RbmSettings(16, 100, None, 50, 0.01, 0.9, 1, 0.1, 2, 12, 40, 4)
SQUARE = np.array([[0.0, 0], [10, 0], [10, 10], [0, 10], [5, 5]])
RAISED = SQUARE - np.array([[0, 0]] * 4 + [[0, 3]])


def examples(count, seed):
    """The first AU raises the middle point, the second comes with it, and the third is never present."""
    rng = np.random.default_rng(seed)
    present = rng.random(count) < 0.5
    shapes = np.where(present[:, None, None], RAISED, SQUARE) + rng.normal(0, 0.1, (count, 5, 2))
    posed = shapes * rng.uniform(0.5, 2, (count, 1, 1)) + rng.normal(0, 20, (count, 1, 2))
    return posed, np.column_stack([present, present, 0 * present]).astype(np.float32)


def test_the_free_energys_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    rbm = Rbm(*(rng.normal(size=size) for size in [(2, 4), (3, 4), 2, 3, 4]))
    x, a, h = rng.normal(size=(6, 2)), rng.integers(0, 2, (6, 3)), np.array(list(product([0, 1], repeat=4)))

    def free_energy():
        visible = ((x - rbm.shape_bias) ** 2).sum(axis=1) / 2 - a @ rbm.au_bias
        energy = visible[:, None] - h @ rbm.hidden_bias - x @ rbm.shape_weights @ h.T - a @ rbm.au_weights @ h.T
        return -np.log(np.exp(-energy).sum(axis=1)).mean()

    for values, slopes in zip(vars(rbm).values(), descent(rbm, x, a), strict=True):
        for place in np.ndindex(values.shape):
            before = free_energy()
            values[place] += 1e-6
            assert (before - free_energy()) / 1e-6 == pytest.approx(slopes[place], abs=1e-4)


@pytest.mark.parametrize("whitening", [0.1, None])
def test_it_learns_each_aus_shape_and_which_go_together(whitening):
    prior, curve, kept = learn_prior("", examples(200, 0), examples(50, 1), replace(SETTINGS, whitening=whitening), 0)
    np.testing.assert_allclose(fit_onto(prior.au_shapes[0], RAISED), RAISED, atol=0.05)
    np.testing.assert_array_equal(prior.au_shapes[2], prior.mean)
    np.testing.assert_allclose(prior.au_probabilities(np.stack([SQUARE, RAISED])), [[0, 0, 0], [1, 1, 0]], atol=0.1)
    assert np.corrcoef(dreamt_aus(prior, examples(200, 2), 0)[:, :2].T)[0, 1] > 0.7
    assert kept == min(curve, key=lambda row: row["validation_au_loss"])["epoch"]


def test_an_unknown_label_is_not_read_as_absent():
    shapes, labels = examples(200, 0)
    labels[60:, 1] = np.nan  # as absent, they would leave it 0.3 on a raised shape
    prior = learn_prior("", (shapes, labels), examples(50, 1), replace(SETTINGS, epochs=400), 0)[0]
    np.testing.assert_allclose(prior.au_probabilities(np.stack([SQUARE, RAISED]))[:, 1], [0, 1], atol=0.15)


def test_divergence_is_reported():
    with pytest.raises(UserError, match="learning_rate"):
        learn_prior("", examples(200, 0), examples(50, 1), replace(SETTINGS, learning_rate=50), 0)
