from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import expit

from au_pipeline.shape.rbm import Rbm

X = np.random.default_rng(2).normal(size=(5, 8))


def brute_force(rbm, x, evidence):
    total, present = 0, 0
    for a, h in product(map(np.array, product([0, 1], repeat=3)), map(np.array, product([0, 1], repeat=4))):
        energy = ((x - rbm.shape_bias) ** 2).sum() / 2 - rbm.au_bias @ a - rbm.hidden_bias @ h
        weight = np.exp(-(energy - x @ rbm.shape_weights @ h - a @ rbm.au_weights @ h) + evidence @ a)
        total, present = total + weight, present + weight * a
    return present / total


@pytest.mark.parametrize("strength", [0, 2])
def test_the_exact_posterior_is_the_sum_over_every_visible_and_hidden_state(rbm, strength):
    evidence = strength * np.random.default_rng(3).normal(size=(5, 3))
    expected = [brute_force(rbm, *face) for face in zip(X, evidence, strict=True)]
    np.testing.assert_allclose(rbm.exact_posterior(X, evidence), expected, atol=1e-5)
    np.testing.assert_allclose(rbm.sampled_posterior(X, 400, 100, evidence), expected, atol=0.01)


def test_aus_with_no_weights_keep_their_bias_whatever_the_shape(rbm):
    loose = replace(rbm, au_weights=np.zeros((3, 4)))
    for posterior in (loose.exact_posterior(X), loose.sampled_posterior(X, 5, 1)):
        np.testing.assert_allclose(posterior, np.tile(expit(rbm.au_bias), (5, 1)), atol=1e-5)


def test_gibbs_converges_to_the_enumeration_at_full_size():
    rng = np.random.default_rng(0)
    rbm = Rbm(*(0.2 * rng.normal(size=size) for size in [(8, 150), (12, 150), 8, 12, 150]))
    exact = rbm.exact_posterior(X)
    errors = [np.abs(rbm.sampled_posterior(X, sweeps, 16) - exact).mean() for sweeps in (5, 1000)]
    assert errors[1] < min(0.003, errors[0] / 4)


def test_a_sampled_posterior_does_not_depend_on_the_batch(rbm):
    np.testing.assert_allclose(rbm.sampled_posterior(X[3:4], 20, 4), rbm.sampled_posterior(X, 20, 4)[3:4], atol=1e-6)


def test_a_wild_shape_does_not_overflow(rbm):
    assert np.isfinite(rbm.exact_posterior(1e3 * X)).all()
