import numpy as np
from sklearn.linear_model import Ridge

from au_pipeline.methods.cjcrf.ridge import fit_ridges
from au_pipeline.shape.cascade import regress, shape_step


def in_batches(x, y):
    return lambda: zip(np.array_split(x, 7), np.array_split(y, 7), strict=True)


def test_each_target_gets_the_ridge_of_the_rows_that_know_it():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 256, (200, 12), np.uint8)
    y = x @ rng.normal(size=(12, 5)) / 100 + rng.normal(5, 1, (200, 5))
    y[:150, 1:3] = y[::3, 3] = y[:, 4] = np.nan
    regressors = fit_ridges(in_batches(x, y), [0.01, 1])
    for strength, regressor in zip([0.01, 1], regressors, strict=True):
        for target in range(4):
            known = ~np.isnan(y[:, target])
            ridge = Ridge(strength * known.sum() * x[known].var(axis=0).mean()).fit(x[known] * 1.0, y[known, target])
            np.testing.assert_allclose(regressor[:, target], [*ridge.coef_, ridge.intercept_], rtol=1e-3, atol=1e-6)
    assert not regressors[..., 4].any()


def test_one_free_stage_recovers_the_truth_from_an_invertible_map_of_the_error():
    rng = np.random.default_rng(0)
    truth, start = rng.normal(size=(2, 50, 3, 2))
    error = (truth - start).reshape(50, 6)
    features = error @ (rng.normal(size=(6, 6)) + 3 * np.eye(6))
    (regressor,) = fit_ridges(in_batches(features, error), [0])
    np.testing.assert_allclose(shape_step(start, regress(features, regressor), None, None, 0), truth, atol=1e-3)
