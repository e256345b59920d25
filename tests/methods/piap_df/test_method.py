import copy
from dataclasses import replace

import numpy as np
import pytest
import torch

from au_pipeline.bundle.onnx_runner import open_session
from au_pipeline.methods.piap_df.au_stages import Aids, EncoderStage, FeedbackStage, FoldBatches, feedback_pools
from au_pipeline.methods.piap_df.method import PiapDf
from au_pipeline.training.export import Exporter
from au_pipeline.training.stepping import Steps


@pytest.fixture
def method(trainer, parameters):
    return PiapDf(trainer, parameters()["piap_df"])


def train_all(method, frames):
    crops = frames[["person", "part", "shard", "slot"]]
    landmarks = list(np.random.default_rng(0).uniform(10, 50, (len(frames), 136)))
    generator = method.train_generator("", crops.assign(landmarks=landmarks, person="drawn"), [1, 12])
    identity = method.train_identity("", crops.assign(person="named " + crops["person"]))
    joint = method.train_joint("", frames, generator)
    encoder = method.train_encoder("", frames, joint, identity)
    return generator, identity, joint, encoder, method.train_student("", frames, joint, identity, encoder)


def differ(one, other):
    return [name for name in one if not torch.equal(one[name], other[name])]


@pytest.mark.parametrize("stage_type", [EncoderStage, FeedbackStage])
def test_a_step_changes_the_network_but_not_the_frozen_aids(method, fold_frames, stage_type):
    _, identity, joint, encoder, _ = train_all(method, fold_frames)
    data = method._batches(fold_frames, joint, identity)
    stage = stage_type(method.settings, data, method.load_network(encoder))
    before = copy.deepcopy([data.aids.generator.state_dict(), stage.networks.state_dict(), data.aids.identities])
    next(method.trainer.steps(stage, method.settings.schedules.encoder).take())
    assert any("running_mean" in name for name in before[0])
    assert not differ(before[0], data.aids.generator.state_dict())
    assert len(differ(before[1], stage.networks.state_dict())) > 0.9 * len(before[1])
    np.testing.assert_array_equal(before[2], data.aids.identities)


def test_stage_2_refines_the_generator(method, fold_frames):
    generator, _, joint, _, _ = train_all(method, fold_frames)
    before, after = method.load_generator(generator, prefix=""), method.load_generator(joint)
    assert "head.weight" in differ(before.state_dict(), after.state_dict())


def test_true_labels_never_move_the_student_but_do_move_the_teacher(method, fold_frames):
    encoder, states = train_all(method, fold_frames)[3], []
    for frames in (fold_frames, fold_frames.assign(AU12=1 - fold_frames["AU12"])):
        stage = FeedbackStage(
            method.settings, FoldBatches(method.trainer, frames, Aids()), method.load_network(encoder)
        )
        next(method.trainer.steps(stage, method.settings.schedules.feedback).take())
        states.append(stage.networks.state_dict())
    assert {name.split(".")[0] for name in differ(*states)} == {"teacher"}


def test_the_unlabelled_pool_is_training_people_only(method, fold_frames):
    def pools(frames):
        return [
            set(rows) for rows in feedback_pools(FoldBatches(method.trainer, frames, Aids()), method.settings.feedback)
        ]

    labelled, unlabelled = pools(fold_frames)
    assert set(range(8)) < unlabelled and len(unlabelled) == 10
    assert labelled == set(range(40)) - unlabelled
    labelled, hidden = pools(fold_frames[8:])
    assert len(labelled) == len(hidden) == 16 and labelled | hidden == set(range(32))


def test_the_student_records_everyone_that_its_ancestors_saw(method, fold_frames):
    assert {"drawn", "named p0", "p0", "p5"} <= set(train_all(method, fold_frames)[-1].people_seen)


def test_the_exported_encoder_gives_the_full_networks_output(method, fold_frames):
    student = train_all(method, fold_frames)[-1]
    crops = method.trainer.crops.read(fold_frames)
    exported = Exporter().encoder(method.load_encoder(student), crops[:3])
    with torch.no_grad():
        encoded, _ = method.load_network(student)(method.trainer.images(fold_frames))
    for count in (1, len(crops)):
        (probabilities,) = open_session(exported).run(None, {"crop": crops[:count]})
        np.testing.assert_allclose(torch.tensor(probabilities).logit(), encoded.logits[:count], atol=1e-3)
    assert b"decoder" not in exported and b"site-packages" not in exported


def test_a_run_killed_in_every_stage_resumes_to_the_result_of_an_unbroken_one(
    method, fold_frames, monkeypatch, tmp_path
):
    unbroken = [method.trainer.weights_file(trained).read_bytes() for trained in train_all(method, fold_frames)]
    method.trainer.folder, steps, read = tmp_path / "again", [], Steps._read

    def read_or_die(own, index):
        steps.append(index)
        if index == 4 and steps[-2] != 4:
            raise KeyboardInterrupt
        return read(own, index)

    monkeypatch.setattr(Steps, "_read", read_or_die)
    for _ in unbroken:
        with pytest.raises(KeyboardInterrupt):
            train_all(method, fold_frames)
    assert [method.trainer.weights_file(trained).read_bytes() for trained in train_all(method, fold_frames)] == unbroken
    assert steps == [0, 1, 2, 3, 4, 4, 5] * 5


def test_only_stages_that_a_change_reaches_train_again(method, fold_frames):
    first = train_all(method, fold_frames)
    weights = replace(method.settings.loss_weights, ap=0.5)
    second = train_all(replace(method, settings=replace(method.settings, loss_weights=weights)), fold_frames)
    third = train_all(method, fold_frames.assign(AU01=fold_frames["AU12"]))
    assert [a.key == b.key for a, b in zip(first, second, strict=True)] == [True, True, True, False, False]
    assert [a.key == b.key for a, b in zip(first, third, strict=True)] == [True, True, False, False, False]
