"""Classifiers on a code: the plain head, feature filtering (FFC), and filtering with self-attention (AFFC)."""

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.settings import HeadSettings, NetworkSettings


class PlainHead(nn.Sequential):
    """Three linear layers, from a code of any shape to logits."""

    def __init__(self, settings: NetworkSettings, classes: int) -> None:
        width = settings.head_width
        super().__init__(
            nn.Flatten(),
            nn.Dropout(settings.dropout),
            nn.Linear(settings.code_length, width),
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            nn.Linear(width, width),
            nn.ReLU(),
            nn.Linear(width, classes),
        )


class LevelAttention(nn.Module):
    """A weight for each level: ``softmax(softmax(Q·Kᵀ/√d)·V)``, with one value a level."""

    def __init__(self, length: int, key_width: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(length, width, bias=False) for width in (key_width, key_width, 1))

    def forward(self, levels: Tensor) -> Tensor:  # (B, levels, length) -> (B, levels, 1)
        scores = self.query(levels) @ self.key(levels).mT * self.key.out_features**-0.5
        return (scores.softmax(dim=-1) @ self.value(levels)).softmax(dim=1)


class FilteringHead(nn.Module):
    """One head on each of ``F_0 = code`` and ``F_i = ReLU(LayerNorm(F_(i-1)))``.

    FFC averages the levels' logits, and AFFC weighs them by ``attention``.
    """

    def __init__(self, head: nn.Module, length: int, stages: int, attention: LevelAttention | None) -> None:
        super().__init__()
        self.head, self.attention = head, attention
        self.norms = nn.ModuleList(nn.LayerNorm(length) for _ in range(stages))

    def levels(self, code: Tensor) -> Tensor:
        filtered = accumulate(self.norms, lambda level, norm: F.relu(norm(level)), initial=code.flatten(1).float())
        return torch.stack(list(filtered), dim=1)

    def forward(self, code: Tensor) -> Tensor:
        levels = self.levels(code)
        logits = self.head(levels.flatten(0, 1)).unflatten(0, (-1, levels.shape[1]))
        return (self.attention(levels) * logits).sum(dim=1) if self.attention else logits.mean(dim=1)


def create_head(networks: NetworkSettings, settings: HeadSettings, classes: int) -> nn.Module:
    plain, length = PlainHead(networks, classes), networks.code_length
    if settings.kind == "plain":
        return plain
    attention = LevelAttention(length, settings.key_width) if settings.kind == "affc" else None
    return FilteringHead(plain, length, settings.stages, attention)
