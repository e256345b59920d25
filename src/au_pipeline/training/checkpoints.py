"""Weights and unfinished trainings as safetensors files, which hold no code."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from au_pipeline.errors import UserError
from au_pipeline.files import atomic_path

FORMAT_VERSION = 1


def save_tensors(path: Path, tensors: Mapping[str, Tensor], facts: Any = None) -> None:
    """Write tensors, with any JSON beside them, atomically."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with atomic_path(path) as draft:
        save_file(plain, draft, {"au_pipeline": json.dumps({"format_version": FORMAT_VERSION, "facts": facts})})


def load_tensors(path: Path) -> tuple[dict[str, Tensor], Any]:
    """What :func:`save_tensors` wrote."""
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["au_pipeline"])["facts"]
    except (OSError, SafetensorError) as error:
        raise UserError(
            f"The checkpoint {path} is missing or damaged. Delete it and run the whole pipeline again."
        ) from error


def with_prefix(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}{name}": tensor for name, tensor in tensors.items()}


def under_prefix(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def training_state(networks: nn.Module, optimisers: Sequence[Optimizer]) -> dict[str, Tensor]:
    """The networks' and optimisers' tensors under flat names."""
    tensors = with_prefix("networks/", networks.state_dict())
    for number, optimiser in enumerate(optimisers):
        for parameter, moments in optimiser.state_dict()["state"].items():
            tensors |= with_prefix(f"optimiser{number}/{parameter}/", moments)
    return tensors


def restore_training(networks: nn.Module, optimisers: Sequence[Optimizer], tensors: Mapping[str, Tensor]) -> None:
    """The reverse of :func:`training_state`."""
    networks.load_state_dict(under_prefix("networks/", tensors))
    for number, optimiser in enumerate(optimisers):
        state: dict[int, dict[str, Tensor]] = {}
        for name, tensor in under_prefix(f"optimiser{number}/", tensors).items():
            parameter, moment = name.split("/")
            state.setdefault(int(parameter), {})[moment] = tensor
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        # A fused optimiser walks memory in order, so each moment must be laid out as its parameter is.
        for weights, moments in optimiser.state.items():
            for moment, tensor in moments.items():
                if tensor.ndim:
                    moments[moment] = weights.detach().clone().copy_(tensor)
