from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from torch import nn

from au_pipeline.bundle.history import History
from au_pipeline.bundle.onnx_runner import OnnxRunner
from au_pipeline.methods.dpattnet.clips import Clips
from au_pipeline.methods.dpattnet.network import Network
from au_pipeline.methods.dpattnet.patches import crop_recipe, crop_side
from au_pipeline.methods.dpattnet.streaming import Stream, export_stream
from au_pipeline.training.export import Exporter


@pytest.fixture(scope="module")
def crops():
    rng, side = np.random.default_rng(0), crop_side(22)
    return (rng.random((30, side, side, 3)) * rng.uniform(50, 255, (30, 1, 1, 3))).astype(np.uint8)


@pytest.fixture(scope="module")
def network(small, crops):
    torch.manual_seed(0)
    network = Network(replace(small, sizes=replace(small.sizes, widths_2d=[2, 3], widths_3d=[3, 4])), 2)
    for norm in network.modules():
        if isinstance(norm, nn.BatchNorm2d):
            norm.momentum = 1
    network(torch.from_numpy(crops).permute(3, 0, 1, 2)[None] / 255)
    return network.eval().requires_grad_(False)


@pytest.fixture(scope="module")
def exported(small, network, crops):
    return export_stream(Exporter(), network, "patches", crop_recipe(small), ["AU01", "AU12"], 10, crops[:2])


def clip_by_clip(network, crops, clips):
    scores = network(torch.from_numpy(crops[clips]).permute(0, 4, 1, 2, 3) / 255)[0].sigmoid().numpy()
    assert scores.std(axis=0).min() > 0.005  # or any stream would agree
    return scores


def test_streaming_in_torch_equals_clip_by_clip(network, crops):
    stream, state, streamed = Stream(network), (), []
    for crop in torch.from_numpy(crops):
        values, *state = stream(crop[None], torch.tensor(False), *state) if state else stream(crop[None])
        streamed.append(values)
    clips = (np.arange(30)[:, None] + np.arange(-19, 1)).clip(0)
    np.testing.assert_allclose(torch.cat(streamed), clip_by_clip(network, crops, clips), atol=1e-4)


@pytest.mark.parametrize("rate", [10, 25, 4])
def test_streaming_in_onnx_equals_the_clips_of_training_at_any_rate(network, exported, crops, rate):
    part, seconds = exported[0], np.arange(30) / rate
    runner, history = OnnxRunner(*exported), History(part.memory)
    streamed = [runner.follow({"crop": crop[None]}, history, time) for crop, time in zip(crops, seconds, strict=True)]
    frames = pd.DataFrame({"seconds": seconds, "opens_track": seconds == 0})
    clips = Clips(frames, part.memory).runs(np.ones(30, bool), 1).sequences[::-1]
    np.testing.assert_allclose(np.concatenate(streamed), clip_by_clip(network, crops, clips), atol=1e-4)
