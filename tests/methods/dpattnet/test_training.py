from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import roc_auc_score

from au_pipeline.bundle.onnx_runner import OnnxRunner
from au_pipeline.crops.store import CropStore, write_shard
from au_pipeline.errors import UserError
from au_pipeline.methods.dpattnet.method import Dpattnet
from au_pipeline.methods.dpattnet.patches import crop_side
from au_pipeline.methods.dpattnet.stage import PatchStage, positive_weights
from au_pipeline.training.batches import Draw
from au_pipeline.training.export import Exporter
from au_pipeline.training.settings import Augmentation, Schedule
from au_pipeline.training.starts import read_start
from au_pipeline.training.trainer import Trainer

SIDE, VIDEOS, FRAMES = crop_side(14), 48, 5


@pytest.fixture
def toy(tmp_path, parameters):
    """Pairs of videos in which stripes move down or up to the same last frame, the only coded one."""
    rng, crops = np.random.default_rng(0), []
    for phase in rng.uniform(0, 8, VIDEOS // 2):
        for direction in (-1, 1):
            for before in range(FRAMES - 1, -1, -1):
                levels = 127 + 120 * np.sin((np.arange(SIDE) + phase + direction * before) * np.pi / 4)
                crops.append(np.broadcast_to(levels[:, None, None], (SIDE, SIDE, 3)).astype(np.uint8))
    write_shard(tmp_path / "shard", crops, SIDE, "raw")
    video, frame = np.divmod(np.arange(len(crops)), FRAMES)
    frames = pd.DataFrame(
        {"shard": "shard", "slot": range(len(crops)), "seconds": frame / 10, "opens_track": frame == 0}
    )
    frames = frames.assign(person=video.astype(str), part=np.where(video < 32, "train", "validation"))
    frames = frames.assign(AU01=np.where(frame == FRAMES - 1, video % 2, np.nan))
    values = parameters(trainer={"device": "cpu", "precision": "float32"})
    settings = replace(values["trainer"], augmentation=Augmentation(False, 0, 0, 0, 0, 0))
    trainer = Trainer(settings, 0, CropStore(tmp_path), SIDE, tmp_path / "checkpoints")
    return Dpattnet(trainer, values["dpattnet"], 10), frames


@pytest.mark.parametrize(("branches", "auc"), [("2d", 0.5), ("both", 1)])
def test_only_the_3d_branch_learns_the_direction_of_motion(toy, branches, auc):
    method, frames = toy[0].changed(branches=branches, schedule=Schedule(1, 80, 80, 8, 0.01)), toy[1]
    held_out = (frames["AU01"].notna() & (frames["part"] == "validation")).to_numpy()
    probabilities, _ = method.score(method.train("Toy", frames), frames, held_out)
    assert roc_auc_score(frames["AU01"][held_out], probabilities[:, 0]) == auc


def test_a_network_for_each_au_is_untouched_by_the_others_labels(toy):
    method, frames = toy[0].changed(network_per_au=True, branches="2d", optimiser="sgd"), toy[1]
    wanted, scores = np.ones(len(frames), bool), []
    for other in (frames["AU01"], 1 - frames["AU01"]):
        labelled = frames.assign(AU12=other, part="train").iloc[: 32 * FRAMES]
        labelled = pd.concat([labelled, frames.assign(AU12=frames["AU01"]).iloc[32 * FRAMES :]])
        trained = method.changed(schedule=Schedule(1, 3, 3, 8, 0.1)).train("Toy", labelled)
        scores.append(method.score(trained, frames, wanted)[0])
    np.testing.assert_array_equal(scores[0][:, 0], scores[1][:, 0])
    assert np.abs(scores[0][:, 1] - scores[1][:, 1]).max() > 1e-3

    crops = method.trainer.crops.read(frames.head(3))
    parts = method.export(Exporter(), trained, crops)
    assert [(part.outputs, part.memory) for part, _ in parts] == [(["AU01"], None), (["AU12"], None)]
    np.testing.assert_allclose(OnnxRunner(*parts[1])({"crop": crops})[:, 0], scores[1][:3, 1], atol=1e-4)


def test_sparse_labels_are_trained_clip_by_clip_and_dense_ones_in_runs(toy):
    method, frames = toy
    for labels, length in [(frames["AU01"], 1), (frames["slot"] % 2, 4)]:
        stage = PatchStage(
            method.trainer, method.settings, frames.assign(AU01=labels), method.memory, method.networks(["AU01"])
        )
        assert stage.targets.shape[1] == length
        assert set(frames["part"][stage.sequences.ravel()]) == {"train"}


def test_an_earlier_run_gives_its_encoders_and_its_people(toy):
    method, frames = toy
    first = method.train("First", frames)
    start = read_start(method.trainer.weights_file(first))
    weights = [
        networks[0].encoders[3][0].convolution.weight
        for networks in (method.networks(["AU04", "AU06"], start), method.load(first))
    ]
    np.testing.assert_array_equal(*(tensor.detach() for tensor in weights))
    assert set(first.people_seen) < set(method.train("Next", frames.assign(person="new"), start).people_seen)
    with pytest.raises(UserError, match="another encoder"):
        method.changed(branches="2d").networks(["AU01"], start)


def test_the_positive_weight_is_negatives_over_positives_without_unknowns():
    labels = np.array([[1, 0], [0, 0], [0, 0], [0, np.nan], [np.nan, np.nan]])
    assert positive_weights(labels).tolist() == [3, 3]


def test_the_3d_branch_starts_on_the_target_and_its_frames_share_one_rate(toy):
    method, frames = toy[0].changed(branches="3d"), toy[1]
    networks = method.networks(["AU01"]).eval()
    clips = torch.rand(3, 3, FRAMES, SIDE, SIDE)
    clips[1, :, -1] = clips[0, :, -1]
    first, same_target, other = networks[0](clips)[0]
    torch.testing.assert_close(first, same_target)
    assert abs(first - other) > 1e-4

    groups = PatchStage(method.trainer, method.settings, frames, method.memory, networks).optimisers[0].param_groups
    rates = {id(weights): group["lr"] for group in groups for weights in group["params"]}
    assert rates[id(networks[0].attention.bias)] == pytest.approx(0.003)
    assert rates[id(networks[0].encoders[0][0].convolution.weight)] == pytest.approx(0.001)


def test_spaced_targets_get_the_logits_and_labels_of_their_own_clips(toy):
    method, frames = toy[0].changed(run=2, spacing=2), toy[1].assign(AU01=toy[1]["slot"] / 1000)
    networks = method.networks(["AU01"])
    for weights in networks.parameters():
        torch.nn.init.normal_(weights, std=0.2)
    stage = PatchStage(method.trainer, method.settings, frames, method.memory, networks)
    sequences, labels, _ = stage.read(Draw(0, 0, 8))
    slots = (1000 * labels.ravel()).round()
    is_target = ~slots.isnan()
    with torch.no_grad():
        found = networks[0].eval()(*sequences.augmented(FRAMES))[0][is_target]
    wanted = stage.reader.score(networks, np.ones(len(frames), bool), exact=True)[0][slots[is_target].int()]
    np.testing.assert_allclose(found, wanted, atol=1e-4)
    assert (sequences.places.diff() == 2).any() and wanted.std() > 1e-2
