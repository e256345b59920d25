"""Time TGAN-AFFC's training step against a plain one: `python benchmarks/gan_step.py [PRESET ...]`.

The plain step has the same layers and losses, written straight from the equations: float32, torch's own instance norm
and memory layout, and a fresh pass for each term. Both step both discriminators on every batch.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import torch
from torch import nn
from torch.nn import functional as F

from au_pipeline.crops.store import CropStore
from au_pipeline.methods.tgan_affc.gan import Batch, Gan, GanStep
from au_pipeline.methods.tgan_affc.losses import window_loss
from au_pipeline.methods.tgan_affc.networks import InstanceNorm
from au_pipeline.methods.tgan_affc.settings import DiscriminatorSteps
from au_pipeline.pipelines.configuration import LOADER_ARGS, ConfigLoader, typed_parameters
from au_pipeline.training.loop import descend
from au_pipeline.training.trainer import Trainer

CLASSES, BATCH, SECONDS = 7, 8, 12


def plain_step(gan: Gan, batch: Batch) -> Callable[[], None]:
    for layers in [module for module in gan.modules() if isinstance(module, nn.Sequential)]:
        for place in [place for place, layer in enumerate(layers) if isinstance(layer, InstanceNorm)]:
            layers[place] = nn.Sequential(nn.InstanceNorm2d(layers[place - 1].out_channels), layers[place].pool)
    generator, who, what = gan.generator, gan.face_discriminator, gan.expression_discriminator
    optimisers = [torch.optim.Adam(part.parameters()) for part in (nn.ModuleList([generator, gan.heads]), who, what)]
    faces, people, expressions, classes, partners = batch
    distance, weights = partial(window_loss, window=gan.settings.window), gan.settings.loss_weights

    def step() -> None:
        painted, noise = generator(faces, expressions), gan.noise(faces)
        with torch.no_grad():
            features = who.encoder(faces + noise)
        with torch.set_grad_enabled(gan.settings.head.trains_encoder):
            code = generator.expression_encoder(expressions)
        returns = distance(generator(painted, faces), faces) + distance(generator(expressions, painted), expressions)
        loss = (
            weights.identity * F.cross_entropy(who(painted + noise), people)
            + weights.expression * F.cross_entropy(what(painted + noise), classes)
            + weights.perceptual * F.mse_loss(who.encoder(painted + noise), features)
            + weights.consistency * returns
            + weights.head * F.cross_entropy(gan.heads["affc"](code), classes)
        )
        if partners is not None:
            loss = loss + weights.same_person * distance(generator(partners, expressions), expressions)
        descend(optimisers[0], loss)
        generated = F.cross_entropy(who(painted.detach() + noise), people * 0 + gan.settings.identity_people)
        descend(optimisers[1], F.cross_entropy(who(faces + noise), people) + generated)
        descend(optimisers[2], F.cross_entropy(what(expressions + noise), classes))

    return step


def samples_a_second(steps: dict[str, Callable[[], object]]) -> dict[str, float]:
    """By each one's median step. They take turns, so that all meet the same machine."""
    times: dict[str, list[float]] = {name: [] for name in steps}
    while sum(map(sum, times.values())) < SECONDS or len(times["plain"]) < 3:
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            times[name].append(time.perf_counter() - start)
    return {name: BATCH / median(seconds) for name, seconds in times.items()}


def compare(preset: str) -> None:
    parameters = typed_parameters(ConfigLoader("conf", "base", {"preset": preset}, **LOADER_ARGS))
    settings = replace(parameters.tgan_affc, discriminator_steps=DiscriminatorSteps(1, 1))
    faces, expressions, partners = torch.rand(3, BATCH, 1, *[settings.networks.size] * 2)
    people, classes = torch.randint(settings.identity_people, (BATCH,)), torch.randint(CLASSES, (BATCH,))
    batch = Batch(faces, people, expressions, classes, partners if settings.loss_weights.same_person else None)
    steps: dict[str, Callable[[], object]] = {"plain": plain_step(Gan(settings, CLASSES, ["affc"]), batch)}
    for precision in ("float32", "bfloat16"):
        on_cpu = replace(parameters.trainer, device="cpu", precision=precision)
        trainer = Trainer(on_cpu, 0, CropStore(Path()), parameters.crops.size, Path())
        step = GanStep(trainer.place(Gan(settings, CLASSES, ["affc"])), trainer.autocast)
        steps[f"ours in {precision}"] = partial(step, batch, 0)
    speeds = samples_a_second(steps)
    for name, speed in speeds.items():
        print(f"{preset}, {name}: {speed:.1f} samples a second, {speed / speeds['plain']:.2f} times the plain step")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["demo", "paper"]:
        compare(name)
