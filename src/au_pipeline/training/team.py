"""What the processes of one training do together. Alone, each of these does nothing."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

Item = TypeVar("Item")
Result = TypeVar("Result")


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def is_lead() -> bool:
    """Only the lead writes files and shows progress."""
    return rank() == 0


def add_up(tensors: Iterable[Tensor]) -> None:
    """Replace each tensor by its sum over the processes."""
    _in_one_message(distributed.all_reduce, tensors)


def follow_lead(tensors: Iterable[Tensor]) -> None:
    """Replace each floating-point tensor by the lead's."""
    _in_one_message(lambda flat: distributed.broadcast(flat, 0), (one for one in tensors if one.is_floating_point()))


def share_out(work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
    """``work(items)``, which gives a result for each, with every process doing a part and getting the whole."""
    if size() == 1:
        return work(items)
    parts: list[Any] = [None] * size()
    distributed.all_gather_object(parts, work(items[rank() :: size()]))
    return [parts[place % size()][place // size()] for place in range(len(items))]


def _in_one_message(exchange: Callable[[Tensor], object], tensors: Iterable[Tensor]) -> None:
    if size() == 1 or not (listed := [tensor.detach() for tensor in tensors]):
        return
    flat = torch.cat([tensor.reshape(-1) for tensor in listed])
    exchange(flat)
    pieces = flat.split([tensor.numel() for tensor in listed])
    torch._foreach_copy_(listed, [piece.view(tensor.shape) for piece, tensor in zip(pieces, listed, strict=True)])
