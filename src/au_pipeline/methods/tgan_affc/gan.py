"""The GAN with its heads, and one step of their training."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.heads import PlainHead, create_head
from au_pipeline.methods.tgan_affc.losses import transfer_and_return
from au_pipeline.methods.tgan_affc.networks import Classifier, Encoder, Generator
from au_pipeline.methods.tgan_affc.settings import HeadKind, NetworkSettings, TganSettings
from au_pipeline.training.shares import Logged, Shares

_BETAS = (0.5, 0.999)


class Batch(NamedTuple):
    """``partners`` show the people of ``expressions`` with another expression, for the same-person loss."""

    faces: Tensor
    people: Tensor
    expressions: Tensor
    classes: Tensor
    partners: Tensor | None = None


class Losses(NamedTuple):
    """``terms`` are those of the generator and the heads, under the names of their weights."""

    terms: dict[str, Tensor]
    face_discriminator: Tensor


def discriminator(settings: NetworkSettings, classes: int) -> Classifier:
    return Classifier(Encoder(settings), PlainHead(settings, classes))


def adam(network: nn.Module, settings: TganSettings) -> torch.optim.Optimizer:
    return torch.optim.Adam(network.parameters(), settings.schedule.learning_rate, _BETAS, fused=True)


class Gan(nn.Module):
    """Several ``kinds`` of head can share one GAN, so long as none of them trains its encoder."""

    def __init__(self, settings: TganSettings, classes: int, kinds: Sequence[HeadKind]) -> None:
        super().__init__()
        self.settings, networks = settings, settings.networks
        self.generator = Generator(networks)
        self.face_discriminator = discriminator(networks, settings.identity_people + 1)  # the last is "generated"
        self.expression_discriminator = discriminator(networks, classes)
        self.heads = nn.ModuleDict(
            {kind: create_head(networks, replace(settings.head, kind=kind), classes) for kind in kinds}
        )

    def model(self, kind: str) -> Classifier:
        """All that prediction needs."""
        return Classifier(self.generator.expression_encoder, self.heads[kind])

    def noise(self, pictures: Tensor) -> Tensor:
        """For all that the discriminators see. Without it, a short training fools them with faint patterns."""
        return self.settings.discriminator_noise * torch.randn_like(pictures)

    def losses(self, batch: Batch) -> Losses:
        painted, code, distances = transfer_and_return(
            self.generator, batch.faces, batch.expressions, self.settings.window, batch.partners
        )
        critic, noise = self.face_discriminator, self.noise(painted)
        real_features, painted_features = critic.encoder(batch.faces + noise), critic.encoder(painted + noise)
        real_logits, painted_logits = critic.head(real_features), critic.head(painted_features)
        code = code if self.settings.head.trains_encoder else code.detach()
        terms = {
            "identity": F.cross_entropy(painted_logits, batch.people),
            "expression": F.cross_entropy(self.expression_discriminator(painted + noise), batch.classes),
            "perceptual": F.mse_loss(painted_features, real_features.detach()),
            **distances,
            "head": torch.stack([F.cross_entropy(head(code), batch.classes) for head in self.heads.values()]).sum(),
        }
        generated = torch.full_like(batch.people, self.settings.identity_people)
        return Losses(terms, F.cross_entropy(real_logits, batch.people) + F.cross_entropy(painted_logits, generated))


class GanStep:
    """The generator and heads step against the discriminators, and then those step on the same pictures."""

    def __init__(self, gan: Gan, autocast: Callable[[], AbstractContextManager[Any]]) -> None:
        self.gan, self.autocast = gan, autocast
        self.parts: dict[str, nn.Module] = {
            "generator": nn.ModuleList([gan.generator, gan.heads]),
            "face": gan.face_discriminator,
            "expression": gan.expression_discriminator,
        }
        self.optimisers = {name: adam(part, gan.settings) for name, part in self.parts.items()}

    def __call__(self, shares: Shares[Batch], index: int) -> Logged:
        every = {"generator": 1} | asdict(self.gan.settings.discriminator_steps)
        due = {name: optimiser for name, optimiser in self.optimisers.items() if index % every[name] == 0}
        logged = shares.accumulate(due.values(), lambda batch, weight: self._backward(batch, weight, due))
        for optimiser in due.values():
            optimiser.step()
        return logged

    def _backward(self, batch: Batch, weight: float, due: Collection[str]) -> Logged:
        gan = self.gan
        with self.autocast():
            terms, face_loss = gan.losses(batch)
            weighted = [getattr(gan.settings.loss_weights, name) * term for name, term in terms.items()]
            losses = {"generator": torch.stack(weighted).sum(), "face": face_loss}
            if "expression" in due:
                logits = gan.expression_discriminator(batch.expressions + gan.noise(batch.expressions))
                losses["expression"] = F.cross_entropy(logits, batch.classes)
        self.add_slopes({name: weight * losses[name] for name in due})
        named = {f"{name}_loss": term for name, term in terms.items()}
        return {"loss": losses["generator"], "face_discriminator_loss": face_loss} | named

    def add_slopes(self, losses: dict[str, Tensor]) -> None:
        """Give each named part the gradient of its own loss alone. The losses share one graph."""
        for name, loss in losses.items():
            loss.backward(inputs=list(self.parts[name].parameters()), retain_graph=True)
