"""Losses that several methods use."""

from torch import Tensor
from torch.nn import functional as F


def au_loss(logits: Tensor, labels: Tensor, positive_weights: Tensor | None = None) -> Tensor:
    """Mean over AUs of binary cross-entropy. Both are ``(B, AUs)``; a NaN label is unknown and skipped."""
    known = ~labels.isnan()
    losses = known * F.binary_cross_entropy_with_logits(
        logits.float(), labels.nan_to_num(), reduction="none", pos_weight=positive_weights
    )
    counts = known.sum(dim=0)
    return (losses.sum(dim=0) / counts.clamp(min=1)).sum() / (counts > 0).sum().clamp(min=1)
