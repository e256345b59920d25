"""Losses that several methods use."""

import torch
from torch import Tensor
from torch.nn import functional as F


def known_shares(labels: Tensor) -> Tensor:
    """For each AU, the share of the ``(B, AUs)`` labels that are not NaN."""
    return (~labels.isnan()).mean(dim=0, dtype=torch.float32)


def au_loss(
    logits: Tensor, labels: Tensor, positive_weights: Tensor | None = None, known: Tensor | None = None
) -> Tensor:
    """Mean over AUs of binary cross-entropy. Both are ``(B, AUs)``; a NaN label is unknown and skipped.

    For a share of a batch, ``known`` is the whole batch's :func:`known_shares`, so that the shares' losses add up.
    """
    known = known_shares(labels) if known is None else known
    losses = ~labels.isnan() * F.binary_cross_entropy_with_logits(
        logits.float(), labels.nan_to_num(), reduction="none", pos_weight=positive_weights
    )
    return (losses.mean(dim=0) / known.where(known > 0, 1)).sum() / (known > 0).sum().clamp(min=1)
