from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from skimage.transform import SimilarityTransform

from au_pipeline.shape.arrays import read_npz, to_npz
from au_pipeline.shape.cascade import Cascade, au_step, shape_step
from au_pipeline.shape.procrustes import fit_onto

POSE = SimilarityTransform(scale=3.7, rotation=2.0, translation=(40, -9))
STEP = np.random.default_rng(4).normal(size=(1, 8))
P = np.array([[0.9, 0.2, 0.5]])


@pytest.fixture
def shape(prior):
    return prior.mean[None] + np.random.default_rng(5).normal(size=(1, 4, 2))


def laid_over(points, target):
    return SimilarityTransform.from_estimate(points, target)(points)


def expected_shape(prior, pose):
    return laid_over(np.average(prior.au_shapes, axis=0, weights=P[0]), pose[0])


def test_procrustes_is_the_least_squares_similarity(prior, shape):
    np.testing.assert_allclose(fit_onto(shape, POSE(prior.mean))[0], laid_over(shape[0], POSE(prior.mean)))


def test_the_posterior_ignores_place_size_and_roll_but_not_shape(prior, shape):
    np.testing.assert_allclose(prior.au_probabilities(POSE(shape[0])[None]), prior.au_probabilities(shape), atol=1e-5)
    assert np.abs(prior.au_probabilities(prior.mean[None]) - prior.au_probabilities(shape)).max() > 0.01


@pytest.mark.parametrize("weight", [0, 0.5, 3])
def test_the_shape_step_is_the_minimiser(prior, shape, weight):
    expected, x = expected_shape(prior, shape + STEP.reshape(4, 2)).ravel(), shape.ravel()
    best = minimize(lambda d: ((d - STEP) ** 2).sum() + weight * ((x + d - expected) ** 2).sum(), np.zeros(8)).x
    np.testing.assert_allclose(shape_step(shape, STEP, P, prior, weight).ravel(), x + best, atol=1e-4)


@pytest.mark.parametrize("weight", [0, 0.5, 3])
def test_the_au_step_is_the_minimiser_within_bounds(prior, shape, weight):
    step, q = np.array([[5, -5, 0.1]]), prior.au_probabilities(shape)
    best = minimize(lambda p: ((p - P - step) ** 2).sum() + weight * ((p - q) ** 2).sum(), P[0], bounds=[(0, 1)] * 3).x
    assert list(best[:2]) == [1, 0] and 0 < best[2] < 1
    np.testing.assert_allclose(au_step(P, step, shape, prior, weight)[0], best, atol=1e-4)


def test_no_weight_gives_sdm_and_a_huge_one_gives_the_prior(prior, shape):
    free = shape + STEP.reshape(4, 2)
    np.testing.assert_array_equal(shape_step(shape, STEP, P, prior, 0), free)
    np.testing.assert_allclose(shape_step(shape, STEP, P, prior, 1e9)[0], expected_shape(prior, free), atol=1e-6)
    np.testing.assert_allclose(au_step(P, P, shape, prior, 1e9), prior.au_probabilities(shape), atol=1e-6)


def test_the_papers_weight_drags_a_perfect_estimate_a_third_of_the_way(prior, shape):
    start = POSE(prior.mean)[None]
    error = shape_step(start, (shape - start).reshape(1, -1), P, prior, 0.5) - shape
    np.testing.assert_allclose(error[0], (expected_shape(prior, shape) - shape[0]) / 3, atol=1e-9)


def test_with_no_au_the_mean_shape_is_expected(prior, shape):
    np.testing.assert_allclose(prior.expected_shapes(0 * P, shape)[0], laid_over(prior.mean, shape[0]))


@pytest.mark.parametrize("has_prior", [True, False])
def test_a_saved_cascade_gives_the_same_answers(prior, tmp_path, has_prior):
    rng = np.random.default_rng(0)
    regressors = (1e-4 * rng.normal(size=(2, 4 * 128 + 1, outputs)) for outputs in (8, 3))
    sampled = replace(prior, exact_up_to=0) if has_prior else None
    cascade = Cascade(prior.mean + 10, 6.0, *regressors, np.array([0.5, 0]), np.array([0.1, 0.5]), sampled)
    (tmp_path / "a.npz").write_bytes(to_npz(cascade))
    crops = rng.integers(0, 256, (2, 33, 33, 3), np.uint8)
    np.testing.assert_equal(list(read_npz(Cascade, tmp_path / "a.npz").run(crops)), list(cascade.run(crops)))
