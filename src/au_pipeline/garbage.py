"""Python's full collections walk every object, and torch and MLflow bring over a million that never die."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_YOUNG_COLLECTIONS_A_FULL_ONE = 1000


def spare_full_collections() -> None:
    """For a command's own process: make them rare, and leave out those at its exit."""
    gc.set_threshold(*gc.get_threshold()[:2], _YOUNG_COLLECTIONS_A_FULL_ONE)
    atexit.register(gc.freeze)


@contextmanager
def collecting_after() -> Iterator[None]:
    """Free the cycles that the block leaves, which may hold large tensors, without walking the older objects."""
    gc.freeze()
    try:
        yield
    finally:
        gc.collect()
        gc.unfreeze()
