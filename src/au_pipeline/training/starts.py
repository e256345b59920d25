"""Starting a network from the weights of an earlier run."""

from dataclasses import dataclass
from pathlib import Path

from torch import nn

from au_pipeline.errors import UserError
from au_pipeline.training.checkpoints import load_tensors, under_prefix
from au_pipeline.training.trained import Trained


@dataclass(frozen=True)
class Start:
    trained: Trained
    weights: Path


def read_start(weights: Path) -> Start:
    return Start(Trained(**load_tensors(weights)[1]), weights)


def take_weights(part: nn.Module, start: Start, prefix: str, required: bool = False) -> None:
    """Give a part of a network the start's weights under ``prefix``, if all of them fit."""
    tensors = under_prefix(prefix, load_tensors(start.weights)[0])
    shapes = [{name: tensor.shape for name, tensor in state.items()} for state in (tensors, part.state_dict())]
    if shapes[0] == shapes[1]:
        part.load_state_dict(tensors)
    elif required:
        raise UserError(
            f"{start.weights} is of another encoder than this run's. Give both runs the same preset and encoder name."
        )
