import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from kedro.framework.session import KedroSession
from kedro.framework.startup import bootstrap_project

from au_pipeline.crops.store import CropStore, write_shard
from au_pipeline.training.trainer import Trainer

PROJECT = Path(__file__).parents[1]


def pytest_configure(config):
    if config.getoption("numprocesses"):
        # The workers inherit this. Threads that spin while they wait would starve the other worker.
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in the same hook
def pytest_collection_modifyitems(items):
    """One worker makes the smoke run and takes all that need it. Other tests go by file, the slow folder first."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("project" if "project" in item.fixturenames else item.path.stem))
    items.sort(key=lambda item: ("project" not in item.fixturenames, item.path.parent.name != "pipelines"))


@pytest.fixture(scope="session")
def real_data():
    """The folder of real faces, which are not part of the project."""
    if not os.environ.get("AU_PIPELINE_TEST_DATA"):
        pytest.skip("AU_PIPELINE_TEST_DATA is not set")
    return Path(os.environ["AU_PIPELINE_TEST_DATA"])


@pytest.fixture(scope="session")
def parameters():
    """Gives the validated parameters of an environment, as nodes get them."""

    def load(env="smoke", **runtime_params):
        bootstrap_project(PROJECT)
        with KedroSession.create(PROJECT, env=env, runtime_params=runtime_params) as session:
            return session.load_context().params

    return load


@pytest.fixture
def trainer(tmp_path, parameters):
    """A trainer on one shard of 48 noisy crops, of which the odd ones are brighter."""
    crops = np.random.default_rng(0).integers(0, 128, (48, 64, 64, 3), np.uint8)
    crops[1::2] += 100
    write_shard(tmp_path / "shard", crops, 64, "raw")
    settings = parameters(trainer={"device": "cpu", "precision": "float32", "checkpoint_seconds": 0})["trainer"]
    return Trainer(settings, 0, CropStore(tmp_path), 64, tmp_path / "checkpoints")


@pytest.fixture
def fold_frames():
    """The frames of ``trainer``: six people, with AU12 on the bright crops and the first eight uncoded."""
    slots = np.arange(48)
    frames = pd.DataFrame({"shard": "shard", "slot": slots, "person": [f"p{slot // 8}" for slot in slots]})
    frames["part"] = np.where(slots < 40, "train", "validation")
    return frames.assign(AU01=np.where(slots < 8, np.nan, slots % 3 == 0), AU12=np.where(slots < 8, np.nan, slots % 2))
