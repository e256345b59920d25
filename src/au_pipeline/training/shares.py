"""A batch in shares. Several processes and gradient accumulation are both only this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

import torch
from torch import Tensor
from torch.optim import Optimizer

from au_pipeline.training import team

Batch = TypeVar("Batch")
Other = TypeVar("Other")
Logged = dict[str, Tensor]


def own_slices(batch_size: int, accumulation: int) -> list[slice]:
    """This process's shares of a batch, which differ by one sample at most."""
    count = accumulation * team.size()
    edges = [batch_size * number // count for number in range(count + 1)]
    return [slice(*pair) for pair in pairwise(edges)][team.rank() :: team.size()]


@dataclass(frozen=True)
class Shares(Generic[Batch]):
    """This process's shares, and the part of the whole batch that each is.

    Functions of a share give means over its samples. What comes back is the mean over the whole batch, which is
    the same in every process.
    """

    batches: list[Batch]
    weights: list[float]

    def map(self, change: Callable[[Batch], Other]) -> "Shares[Other]":
        return Shares([change(batch) for batch in self.batches], self.weights)

    @torch.no_grad()
    def mean(self, measure: Callable[[Batch], Tensor]) -> Tensor:
        return self.accumulate([], lambda batch, _: {"mean": measure(batch)})["mean"]

    def descend(self, optimiser: Optimizer, losses: Callable[[Batch], Logged]) -> Logged:
        """One step down the value named ``loss``."""
        logged = self.find_slopes(optimiser, losses)
        optimiser.step()
        return logged

    def find_slopes(self, optimiser: Optimizer, losses: Callable[[Batch], Logged]) -> Logged:
        """Give the optimiser's weights the gradient of the value named ``loss``."""

        def backward(batch: Batch, weight: float) -> Logged:
            logged = losses(batch)
            (weight * logged["loss"]).backward()
            return logged

        return self.accumulate([optimiser], backward)

    def accumulate(self, optimisers: Iterable[Optimizer], backward: Callable[[Batch, float], Logged]) -> Logged:
        """The same, where ``backward(batch, weight)`` itself adds ``weight`` times its gradients."""
        parameters = [weights for one in optimisers for group in one.param_groups for weights in group["params"]]
        for weights in parameters:
            weights.grad = None
        sums: Logged = {}
        for batch, weight in zip(self.batches, self.weights, strict=True):
            for name, value in backward(batch, weight).items():
                sums[name] = weight * value.detach() + sums.get(name, 0)
        team.add_up([*sums.values(), *(weights.grad for weights in parameters if weights.grad is not None)])
        return sums
