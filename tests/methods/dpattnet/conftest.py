from dataclasses import replace

import pytest

from au_pipeline.methods.dpattnet.settings import Sizes


@pytest.fixture(scope="session")
def paper(parameters):
    return parameters(preset="paper")["dpattnet"]


@pytest.fixture(scope="session")
def small(paper):
    """The paper's reach in time, on tiny patches."""
    return replace(
        paper,
        sizes=Sizes(widths_2d=[3, 4, 2], widths_3d=[3, 4, 4], patch=22, kernel=3, time_kernel=5, frames=20, code=5),
    )
