import pickle
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest
import torch

from au_pipeline.errors import UserError
from au_pipeline.methods.dpattnet.method import Dpattnet
from au_pipeline.methods.piap_df.method import PiapDf
from au_pipeline.methods.tgan_affc.method import TganAffc
from au_pipeline.training.checkpoints import load_tensors
from au_pipeline.training.settings import EncoderSettings, Schedule
from au_pipeline.training.trainer import Trainer


def changed(method, folder=None, **settings):
    old = method.trainer
    new = Trainer(replace(old.settings, **settings), old.seed, old.crops, old.size, folder or old.folder)
    return replace(method, trainer=new)


def weights(method, trained):
    return load_tensors(method.trainer.weights_file(trained))[0]


def distance(one, other):
    return float(torch.cat([(one[name] - other[name]).ravel() for name in one]).norm())


@pytest.fixture
def frames(fold_frames):
    """With labels that are unknown more often in one share than in another."""
    return fold_frames.assign(AU01=fold_frames["AU01"].where(fold_frames["slot"] % 5 < 3))


@pytest.fixture
def piap(trainer, parameters, frames):
    """PIAP-DF without batch norm, and the trainings that DF starts from."""
    settings = replace(parameters()["piap_df"], encoder=EncoderSettings("test_convnext", False))
    method = PiapDf(trainer, settings).keeping(pi=False, ap=True)
    identity = method.train_identity("", frames[["person", "part", "shard", "slot"]])
    return method, (None, identity, method.train_encoder("", frames, None, identity))


def assert_same_training(method, one, other, start):
    """Far nearer to each other than to where they began."""
    assert one.key != other.key
    assert distance(weights(method, one), weights(method, other)) < 1e-3 * distance(weights(method, one), start)
    assert one.curve == [pytest.approx(epoch, rel=1e-3) for epoch in other.curve]


@pytest.mark.parametrize("estimate", ["loss_difference", "gradient"])
def test_accumulating_uneven_shares_gives_the_weights_of_the_whole_batch(piap, frames, estimate):
    method, parents = piap
    feedback = replace(method.settings.feedback, estimate=estimate)
    method = replace(method, settings=replace(method.settings, feedback=feedback))
    whole, shared = (one.train_student("", frames, *parents) for one in (method, changed(method, accumulation=3)))
    assert_same_training(method, whole, shared, weights(method, parents[-1]))


def test_two_processes_killed_midway_end_as_one_process_with_twice_their_batch(piap, frames, tmp_path):
    method, parents = piap
    schedules = replace(method.settings.schedules, feedback=Schedule(2, 10, 10, 8, 0.001))
    method = replace(method, settings=replace(method.settings, schedules=schedules))
    pair = changed(method, devices=2)
    (tmp_path / "job").write_bytes(pickle.dumps((pair, frames, parents)))
    code = "import pickle, sys; m, f, p = pickle.load(open(sys.argv[1], 'rb')); m.train_student('', f, *p)"
    with psutil.Popen([sys.executable, "-c", code, tmp_path / "job"], stderr=subprocess.DEVNULL) as run:
        while not list(method.trainer.folder.glob("*.unfinished.safetensors")):
            assert run.poll() is None
            time.sleep(0.01)
        helpers = run.children(recursive=True)
        listening = [one for helper in helpers for one in helper.net_connections() if one.status == "LISTEN"]
        run.kill()
    assert len(helpers) >= 3 and {one.laddr.ip for one in listening} <= {"127.0.0.1", "::1"}
    deadline = time.monotonic() + 60
    while any(helper.is_running() and helper.status() != psutil.STATUS_ZOMBIE for helper in helpers):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    alone, together = (one.train_student("", frames, *parents) for one in (method, pair))
    assert_same_training(method, alone, together, weights(method, parents[-1]))


def test_two_machines_train_as_one_that_accumulates(trainer, parameters, frames, tmp_path, monkeypatch):
    launcher = tmp_path / "on each"
    launcher.write_text('#!/bin/sh\ncount=$1; shift\nfor _ in $(seq $count); do "$@" & done; wait\n')
    launcher.chmod(0o700)
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    settings = replace(parameters()["dpattnet"], optimiser="sgd", schedule=Schedule(1, 4, 4, 12, 0.01))
    method = Dpattnet(trainer, settings, 10)
    clips = frames.assign(seconds=frames["slot"] % 8 / 10, opens_track=frames["slot"] % 8 == 0)
    one = changed(method, accumulation=2)
    two = changed(method, tmp_path / "two", nodes=2, launcher=f"'{launcher}' {{nodes}}")
    # Only the running statistics differ, as one machine's have seen both shares.
    wanted, found = (dict(each.load(each.train("", clips)).named_parameters()) for each in (one, two))
    torch.testing.assert_close(found, wanted)


def test_a_workers_message_reaches_the_user_and_leaves_nothing_behind(trainer, parameters, frames):
    settings = parameters()["tgan_affc"]
    method = TganAffc(trainer, replace(settings, schedule=replace(settings.schedule, learning_rate=1e30)))
    frames = frames.assign(expression=np.where(frames["slot"] % 2, "bright", "dark"))
    with pytest.raises(UserError, match="Fold 0: the loss is no longer a number"):
        changed(method, devices=2).train_gan("Fold 0", frames, frames[:16])
    assert not list(trainer.folder.glob(".partial*"))


def test_a_missing_launcher_is_named(trainer, parameters, frames):
    method = changed(PiapDf(trainer, parameters()["piap_df"]), nodes=2, launcher="no-such-launcher")
    with pytest.raises(UserError, match=r"trainer\.launcher.*no-such-launcher cannot be run"):
        method.train_identity("", frames)
