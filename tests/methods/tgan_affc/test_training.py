import copy
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from au_pipeline.errors import UserError
from au_pipeline.methods.tgan_affc.gan import Batch, Gan, GanStep
from au_pipeline.methods.tgan_affc.method import TganAffc
from au_pipeline.methods.tgan_affc.networks import Encoder
from au_pipeline.methods.tgan_affc.settings import DiscriminatorSteps
from au_pipeline.methods.tgan_affc.stages import GanStage, find_partners
from au_pipeline.training.checkpoints import load_tensors
from au_pipeline.training.shares import Shares
from au_pipeline.training.starts import read_start

PARTS = {
    "generator": {"generator", "heads"},
    "face": {"face_discriminator"},
    "expression": {"expression_discriminator"},
}


@pytest.fixture
def batch():
    faces, expressions, partners = torch.rand(3, 4, 1, 32, 32)
    return Batch(faces, torch.tensor([0, 1, 2, 0]), expressions, torch.tensor([0, 1, 1, 0]), partners)


@pytest.fixture
def frames(fold_frames):
    return fold_frames.assign(expression=np.where(fold_frames["slot"] % 2, "bright", "dark"))


def changed_by(gan, action):
    before = copy.deepcopy(gan.state_dict())
    action()
    return {name.split(".")[0] for name, value in gan.state_dict().items() if not torch.equal(value, before[name])}


@pytest.mark.parametrize("part", PARTS)
def test_each_optimiser_changes_only_its_own_weights(settings, batch, part):
    gan = Gan(settings, 2, ["affc"])
    step, everything = GanStep(gan, nullcontext), sum(gan.losses(batch).terms.values())
    step.add_slopes(dict.fromkeys(PARTS, everything))
    assert changed_by(gan, step.optimisers[part].step) == PARTS[part]


def test_the_face_discriminators_loss_sends_the_generator_no_gradient(settings, batch):
    gan = Gan(settings, 2, ["affc"])
    GanStep(gan, nullcontext).add_slopes({"face": gan.losses(batch).face_discriminator})
    assert {name.split(".")[0] for name, weights in gan.named_parameters() if weights.grad is not None} == PARTS["face"]


def test_the_discriminators_step_as_seldom_as_asked(settings, batch):
    gan = Gan(replace(settings, discriminator_steps=DiscriminatorSteps(5, 10)), 2, ["affc"])
    step = GanStep(gan, nullcontext)
    others = [
        changed_by(gan, lambda index=index: step(Shares([batch], [1]), index)) - PARTS["generator"]
        for index in (4, 5, 10)
    ]
    assert others == [set(), PARTS["face"], PARTS["face"] | PARTS["expression"]]


@pytest.mark.parametrize("trains_encoder", [False, True])
def test_the_heads_loss_reaches_the_encoder_only_if_allowed(settings, batch, trains_encoder):
    gan = Gan(replace(settings, head=replace(settings.head, trains_encoder=trains_encoder)), 2, ["affc"])
    gan.losses(batch).terms["head"].backward()
    assert (next(gan.generator.expression_encoder.parameters()).grad is not None) == trains_encoder


def test_no_encoder_sees_a_picture_twice_in_a_step(settings, batch):
    gan, seen = Gan(replace(settings, discriminator_noise=0), 2, ["plain", "affc"]), {}
    for name, encoder in gan.named_modules():
        if isinstance(encoder, Encoder):
            encoder.register_forward_pre_hook(lambda _, given, name=name: seen.setdefault(name, []).extend(given[0]))
    GanStep(gan, nullcontext)(Shares([batch], [1]), 0)
    assert [len(pictures) // 4 for pictures in seen.values()] == [4, 3, 2, 2]
    assert all(len(torch.stack(pictures).detach().unique(dim=0)) == len(pictures) for pictures in seen.values())


def test_a_partner_is_the_same_persons_nearest_other_expression():
    frames = pd.DataFrame({"person": list("aaaabcca"), "expression": list("xxyzxyyx")}, index=range(10, 18))
    assert find_partners(frames).tolist() == [[2, 2], [2, 2], [1, 3], [2, 7], [4, 4], [5, 5], [6, 6], [3, 3]]


def test_a_stopped_training_resumes_to_the_same_weights(trainer, settings, frames, monkeypatch):
    method, faces = TganAffc(trainer, settings), frames[:16].assign(person="extra " + frames["person"])
    trained = method.train_gan("", frames, faces)
    assert trained.outputs == ["bright", "dark"] and {"extra p0", "p5"} <= set(trained.people_seen)
    unbroken = {name: value.clone() for name, value in load_tensors(trainer.weights_file(trained))[0].items()}
    trainer.weights_file(trained).unlink()
    with monkeypatch.context() as patch:
        step = GanStage.step
        patch.setattr(
            GanStage, "step", lambda *call: step(*call) | ({"loss": torch.tensor(np.nan)} if call[2] == 4 else {})
        )
        with pytest.raises(UserError, match=r"no longer a number.*of step 4"):
            method.train_gan("", frames, faces)
    torch.testing.assert_close(load_tensors(trainer.weights_file(method.train_gan("", frames, faces)))[0], unbroken)


def test_pre_training_hands_on_the_gan_and_its_head_only_for_the_same_classes(trainer, settings, frames):
    method = TganAffc(trainer, settings)
    start = read_start(trainer.weights_file(method.train_gan("", frames, frames[:24])))
    earlier = load_tensors(start.weights)[0]
    for classes, keeps_head in [(["bright", "dark"], True), (["calm", "tense"], False)]:
        weights = method.started_gan(start, classes, ["affc"]).state_dict()
        same = {name for name in weights if torch.equal(weights[name], earlier[name])}
        assert {name for name in weights if name.startswith("generator") or ".encoder." in name} <= same
        assert ("heads.affc.head.2.weight" in same) == keeps_head
    later = method.train_gan("", frames.assign(person="new " + frames["person"]), frames[:8], start)
    assert {"p5", "new p5"} <= set(later.people_seen)
    with pytest.raises(UserError, match="same preset"):
        method.changed(networks=replace(settings.networks, kernel=5)).started_gan(start, ["bright", "dark"], [])
