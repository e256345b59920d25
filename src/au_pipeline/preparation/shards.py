"""Shards: one file a video or batch of stills, named by a fingerprint of its source and settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from au_pipeline.bounds import bounded
from au_pipeline.files import atomic_path
from au_pipeline.parallel import map_jobs
from au_pipeline.progress import console

Source = TypeVar("Source")

_STILLS_A_SHARD = 200


@dataclass(frozen=True)
class PreparationSettings:
    workers: int | None = bounded(ge=1)
    raw_limit_gb: float = bounded(ge=0)


def in_batches(paths: list[str], stands_alone: Callable[[str], bool]) -> list[list[str]]:
    """The files of each shard."""
    stills = [path for path in paths if not stands_alone(path)]
    batches = [stills[start : start + _STILLS_A_SHARD] for start in range(0, len(stills), _STILLS_A_SHARD)]
    return [[path] for path in paths if stands_alone(path)] + batches


def make_shards(
    write: Callable[[Source, Path], None], sources: Mapping[Path, Source], what: str, workers: int | None
) -> None:
    """Call ``write(source, path)`` for each shard that does not exist yet."""
    missing = [(source, path) for path, source in sources.items() if not path.exists()]
    if len(missing) < len(sources):
        console.print(f"  {what}: {len(sources) - len(missing)} of {len(sources)} shards already done")
    map_jobs(partial(_write_atomically, write), missing, what, workers)


def _write_atomically(write: Callable[[Source, Path], None], job: tuple[Source, Path]) -> None:
    source, path = job
    with atomic_path(path) as draft:
        write(source, draft)
