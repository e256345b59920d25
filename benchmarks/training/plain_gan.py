"""TGAN-AFFC in the baseline's way, straight from the equations: torch's own instance norm, and a pass for each term."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd
import torch
from plain import Plain, decode, descent, total_steps
from torch import nn
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.gan import Gan
from au_pipeline.methods.tgan_affc.losses import window_loss
from au_pipeline.methods.tgan_affc.networks import GreyView, InstanceNorm
from au_pipeline.methods.tgan_affc.settings import TganSettings
from au_pipeline.methods.tgan_affc.stages import find_partners


def _plain_gan(settings: TganSettings, classes: int) -> Gan:
    gan = Gan(settings, classes, ["affc"])
    for layers in [module for module in gan.modules() if isinstance(module, nn.Sequential)]:
        for place in [place for place, layer in enumerate(layers) if isinstance(layer, InstanceNorm)]:
            layers[place] = nn.Sequential(nn.InstanceNorm2d(layers[place - 1].out_channels), layers[place].pool)
    return gan


def train_gan(plain: Plain, settings: TganSettings, frames: pd.DataFrame) -> Iterator[None]:
    """Both discriminators step on every batch."""
    files, view, others = frames["file"].tolist(), GreyView(settings.networks, plain.size), find_partners(frames)[:, 0]
    (persons, everyone), (kinds, names) = pd.factorize(frames["person"]), pd.factorize(frames["expression"])
    settings = replace(settings, identity_people=len(everyone))
    gan, steps = _plain_gan(settings, len(names)).to(plain.device), total_steps(settings.schedule, len(files))
    generator, who, what = gan.generator, gan.face_discriminator, gan.expression_discriminator
    step_generator, step_who, step_what = (
        descent(torch.optim.Adam(part.parameters(), settings.schedule.learning_rate), steps)
        for part in (nn.ModuleList([generator, gan.heads]), who, what)
    )
    distance, weights = partial(window_loss, window=settings.window), settings.loss_weights

    def sample(row: int) -> tuple:
        rows = [int(torch.randint(len(files), ())), row, *[others[row]] * bool(weights.same_person)]
        return persons[rows[0]], kinds[row], *(view(plain.change().of(decode(files[one]))[None])[0] for one in rows)

    batches = plain.batches(sample, len(files), settings.schedule.batch_size, steps)
    for people, classes, faces, expressions, *partners in batches:
        painted, noise = generator(faces, expressions), gan.noise(faces)
        with torch.no_grad():
            features = who.encoder(faces + noise)
        with torch.set_grad_enabled(settings.head.trains_encoder):
            code = generator.expression_encoder(expressions)
        returns = distance(generator(painted, faces), faces) + distance(generator(expressions, painted), expressions)
        step_generator(
            weights.identity * F.cross_entropy(who(painted + noise), people)
            + weights.expression * F.cross_entropy(what(painted + noise), classes)
            + weights.perceptual * F.mse_loss(who.encoder(painted + noise), features)
            + weights.consistency * returns
            + weights.head * F.cross_entropy(gan.heads["affc"](code), classes)
            + weights.same_person * sum(distance(generator(one, expressions), expressions) for one in partners)
        )
        generated = F.cross_entropy(who(painted.detach() + noise), torch.full_like(people, settings.identity_people))
        step_who(F.cross_entropy(who(faces + noise), people) + generated)
        step_what(F.cross_entropy(what(expressions + noise), classes))
        yield
