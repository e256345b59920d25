"""What a method gives the loop for one training."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic

from torch import nn
from torch.optim import Optimizer

from au_pipeline.training.batches import Draw
from au_pipeline.training.shares import Batch, Logged, Shares


class Stage(ABC, Generic[Batch]):
    """``networks`` is all that changes, and ``product`` the part of it that is kept."""

    networks: nn.Module
    product: nn.Module
    optimisers: Sequence[Optimizer]
    frame_count: int
    # How many labelled frames one of `read`'s samples holds.
    frames_a_sample = 1
    # The networks that gain from torch.compile.
    compilable: Sequence[nn.Module] = ()
    # The validation score whose highest value picks the epoch. Without it, the last epoch is kept.
    selects_by: str | None = None
    # Whether the product begins as a trained model, whose scores open the curve as epoch 0.
    starts_trained = False

    @abstractmethod
    def read(self, draw: Draw) -> Batch:
        """The draw's samples, as CPU tensors in tuples. It may run ahead on a thread, so all chance is the draw's."""

    @abstractmethod
    def step(self, shares: Shares[Batch], index: int) -> Logged:
        """Take one optimiser step on what was read, and return the values to log, with ``loss`` among them."""

    @abstractmethod
    def validate(self) -> dict[str, float]:
        """Scores on held-out people."""
