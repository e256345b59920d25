import numpy as np
import pytest

from au_pipeline.shape.prior import ShapePrior
from au_pipeline.shape.rbm import Rbm


@pytest.fixture
def rbm():
    """Eight shape units, three AUs and four hidden units, with weights strong enough to tie them together."""
    rng = np.random.default_rng(0)
    return Rbm(*(rng.normal(size=size) for size in [(8, 4), (3, 4), 8, 3, 4]))


@pytest.fixture
def prior(rbm):
    square = np.array([[0.0, 0], [10, 0], [10, 10], [0, 10]])
    return ShapePrior(square, square + np.random.default_rng(1).normal(size=(3, 4, 2)), np.eye(8), rbm, 12, 40, 4)
