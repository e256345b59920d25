"""Batches made on the CPU, and put on the device without making it wait."""

from collections.abc import Callable, Iterable, Iterator
from threading import Event
from typing import TypeVar

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from au_pipeline.threads import map_threads

Job = TypeVar("Job")
Batch = TypeVar("Batch")

_LEAST_THREADS, _MOST_THREADS = 2, 8


def feed(read: Callable[[Job], Batch], jobs: Iterable[Job], device: torch.device) -> Iterator[Batch]:
    """``read(job)`` for each job, in order. It gives CPU tensors, nested in any tuples and lists."""
    if device.type == "cpu":  # the networks have every core already
        yield from map(read, jobs)
        return
    card = torch.cuda.current_device() if device.type == "cuda" else None

    def read_pinned(job: Job, _: Event) -> Batch:
        if card is None:
            return read(job)
        with torch.cuda.device(card):  # a new thread would open the first card
            return tree_map_only(Tensor, Tensor.pin_memory, read(job))

    threads = min(max(torch.get_num_threads(), _LEAST_THREADS), _MOST_THREADS)
    for batch in map_threads(read_pinned, jobs, threads, ahead=1):
        yield tree_map_only(Tensor, lambda tensor: tensor.to(device, non_blocking=card is not None), batch)
