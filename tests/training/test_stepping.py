from contextlib import nullcontext
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch

from au_pipeline.methods.dpattnet.method import Dpattnet
from au_pipeline.methods.dpattnet.stage import PatchStage
from au_pipeline.methods.piap_df.au_stages import Aids, EncoderStage, FeedbackStage, FoldBatches, JointStage
from au_pipeline.methods.piap_df.auxiliary_stages import GeneratorStage, IdentityStage
from au_pipeline.methods.piap_df.networks import Decoder, Generator, JointNetwork, PiapNetwork
from au_pipeline.methods.tgan_affc.gan import Gan
from au_pipeline.methods.tgan_affc.stages import GanStage
from au_pipeline.training.encoder import Encoder
from au_pipeline.training.settings import Schedule

SCHEDULE = Schedule(1, 3, 3, 8, 0.01)


@pytest.fixture
def stages(trainer, parameters, fold_frames):
    """Makes each kind of stage on the trainer as it then is."""
    values, rng = parameters(), np.random.default_rng(0)
    piap, gan, patches = values["piap_df"], values["tgan_affc"], Dpattnet(trainer, values["dpattnet"], 10)
    frames = fold_frames.assign(
        landmarks=list(rng.uniform(10, 50, (48, 136))),
        seconds=fold_frames["slot"] % 8 / 10,
        opens_track=fold_frames["slot"] % 8 == 0,
        expression=["a", "b"] * 24,
    )

    def with_aids(kind):
        encoder, generator = Encoder(piap.encoder, 64, 2), trainer.place(Generator(piap.maps, 2)).eval()
        data = FoldBatches(trainer, frames, Aids(generator, np.ones((48, encoder.width), np.float16)))
        return kind(piap, data, PiapNetwork(encoder, Decoder(piap.maps, encoder.map_width, 2)))

    def joint():
        network = JointNetwork(Generator(piap.maps, 2), Encoder(piap.encoder, 64, 2, channels=2))
        return JointStage(piap, FoldBatches(trainer, frames, Aids()), network)

    return {
        "generator": lambda: GeneratorStage(trainer, piap, frames, [1, 12]),
        "identity": lambda: IdentityStage(trainer, piap, frames),
        "joint": joint,
        "encoder": lambda: with_aids(EncoderStage),
        "feedback": lambda: with_aids(FeedbackStage),
        "patches": lambda: PatchStage(trainer, patches.settings, frames, patches.memory, patches.networks(["1", "12"])),
        "gan": lambda: GanStage(trainer, Gan(gan, 2, ["affc"]), frames, frames[:24], ["a", "b"]),
    }


@pytest.mark.parametrize("name", ["generator", "identity", "joint", "encoder", "feedback", "patches", "gan"])
def test_a_step_reads_no_value_back_and_mixes_no_devices(trainer, stages, monkeypatch, name):
    """The meta device stands in for a GPU. It holds no values, so whatever would wait for one fails."""
    trainer.device = torch.device("meta")
    monkeypatch.setattr(trainer, "autocast", nullcontext)
    stage = stages[name]()
    for optimiser in stage.optimisers:
        monkeypatch.setattr(optimiser, "step", lambda: None)  # fused ones refuse this device
    logged = next(trainer.steps(stage, SCHEDULE).take())
    assert all(value.is_meta for value in logged.values())
    assert any(weights.grad is not None for weights in stage.product.parameters())


def test_compiled_networks_take_the_same_steps(trainer, stages, monkeypatch):
    graphs, losses, compile_module = [], [], torch.nn.Module.compile

    def backend(graph, _):  # the real one needs minutes
        graphs.append(graph)
        return graph.forward

    monkeypatch.setattr(torch.nn.Module, "compile", lambda one, **more: compile_module(one, backend=backend, **more))
    for compiled in (False, True):
        trainer.settings = replace(trainer.settings, compile=compiled)
        torch.manual_seed(0)
        steps = trainer.steps(stages["feedback"](), SCHEDULE).take()
        losses.append([logged["teacher_loss"] for logged in islice(steps, 3)])
    torch.testing.assert_close(*losses)
    # The teacher's guess, the generator, and the whole network in training and in evaluation: none twice.
    assert len(graphs) == 4
