import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of real faces, which are not part of the project."""
    if not os.environ.get("AU_PIPELINE_TEST_DATA"):
        pytest.skip("AU_PIPELINE_TEST_DATA is not set")
    return Path(os.environ["AU_PIPELINE_TEST_DATA"])
