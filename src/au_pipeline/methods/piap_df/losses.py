"""PIAP's losses: AUs, pixel-interest maps, identity, and anti-person."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.piap_df.settings import LossWeights
from au_pipeline.training.losses import au_loss

_COSINE_SCALE, _COSINE_MARGIN = 16, 0.1


class Batch(NamedTuple):
    """Pictures and their targets. ``known`` is for ``au_loss``, and an aid that is switched off has None."""

    images: Tensor
    labels: Tensor
    maps: Tensor | None = None
    identities: Tensor | None = None
    known: Tensor | None = None


def pixel_interest_loss(logits: Tensor, maps: Tensor) -> Tensor:
    """Mean over pixels of binary cross-entropy."""
    return F.binary_cross_entropy_with_logits(logits.float(), maps.float())


def identity_loss(vectors: Tensor, centres: Tensor, people: Tensor) -> Tensor:
    """Cross-entropy of the cosines to each person's centre, with a margin (CosFace)."""
    cosines = F.linear(F.normalize(vectors.float()), F.normalize(centres))
    return F.cross_entropy(_COSINE_SCALE * (cosines - _COSINE_MARGIN * F.one_hot(people, len(centres))), people)


def anti_person_loss(au_vectors: Tensor, identities: Tensor, eps: float = 1e-4) -> Tensor:
    r"""Penalise AU features that line up with identity features. Both are ``(B, D)``.

    .. math:: L = -\frac{1}{B} \sum_b \log(1 - (1 - \epsilon) |\cos(a_b, p_b)|)

    The paper has no ``eps``. It keeps parallel vectors finite, and a clamp would leave them no gradient.
    """
    overlap = F.cosine_similarity(au_vectors.to(identities.dtype), identities, dim=1).abs()
    return -torch.log1p(-(1 - eps) * overlap).mean()


def weighted_terms(network: nn.Module, batch: Batch, weights: LossWeights) -> dict[str, Tensor]:
    """The terms of ``alpha L_AU + beta L_PI + gamma L_AP``, whose weights sum to 1."""
    encoded, maps = network(batch.images)
    terms = {"au_loss": weights.au * au_loss(encoded.logits, batch.labels, known=batch.known)}
    if batch.maps is not None:
        terms["pi_loss"] = weights.pi * pixel_interest_loss(maps, batch.maps)
    if batch.identities is not None:
        terms["ap_loss"] = weights.ap * anti_person_loss(encoded.vector, batch.identities)
    return {name: term / (weights.au + weights.pi + weights.ap) for name, term in terms.items()}


def total(terms: dict[str, Tensor]) -> Tensor:
    return torch.stack(list(terms.values())).sum()
