import os
import time
from dataclasses import replace

import numpy as np
import pytest
import torch

from au_pipeline.errors import UserError
from au_pipeline.methods.tgan_affc.method import TganAffc
from au_pipeline.parallel import usable_cores
from au_pipeline.training.checkpoints import load_tensors
from au_pipeline.training.settings import Schedule
from au_pipeline.training.trainer import Trainer

pytestmark = pytest.mark.skipif(usable_cores() < 2, reason="one core trains folds in turn")


@pytest.fixture
def pair(trainer):
    settings = replace(trainer.settings, folds_at_once=2)
    threads = torch.get_num_threads()
    torch.set_num_threads(usable_cores() // 2)  # as in each of the pair, since rounding depends on it
    yield Trainer(settings, trainer.seed, trainer.crops, trainer.size, trainer.folder.with_name("pair"))
    torch.set_num_threads(threads)


def test_folds_side_by_side_are_trained_as_in_turn_and_only_once(trainer, pair, parameters, fold_frames, monkeypatch):
    frames = fold_frames.assign(expression=np.where(fold_frames["slot"] % 2, "bright", "dark"))
    folds, settings = {"0": frames[8:], "1": frames[16:]}, parameters()["tgan_affc"]

    def train(one):
        return one.each_fold(lambda title, fold: TganAffc(one, settings).train_discriminator(title, folds[fold]), folds)

    in_turn, together = train(trainer), train(pair)
    assert [len(trained.people_seen) for trained in together.values()] == [5, 4]
    for fold in folds:
        wanted, found = (load_tensors(one.weights_file(in_turn[fold]))[0] for one in (trainer, pair))
        torch.testing.assert_close(found, wanted)
    monkeypatch.setattr("subprocess.Popen", None)
    assert train(pair) == together


def test_a_process_that_dies_is_reported_and_stops_the_other(pair, fold_frames):
    def train(title, fold):
        build = (lambda: os._exit(9)) if fold == "0" else (lambda: time.sleep(3600))
        return pair.train(title, build, Schedule(1, 1, 1, 2, 0.1), frames=fold_frames, outputs=[], recipe=fold)

    with pytest.raises(UserError, match="folds_at_once=1 if memory ran out"):
        pair.each_fold(train, ["0", "1"])
    assert not list(pair.folder.glob(".partial*"))
