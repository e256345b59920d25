"""Shards: one file a video or batch of stills, named by a fingerprint of its source and settings."""

import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from au_pipeline.bounds import bounded
from au_pipeline.cluster import Cluster
from au_pipeline.files import atomic_path
from au_pipeline.parallel import Workers, map_jobs
from au_pipeline.progress import console
from au_pipeline.scratch import scratch_folder

Source = TypeVar("Source")

STILLS_A_SHARD = 200


@dataclass(frozen=True)
class PreparationSettings:
    workers: int | None = bounded(ge=1)
    raw_limit_gb: float = bounded(ge=0)
    scheduler: str | None = None

    def workers_for(self, files: Collection[str] = ()) -> Workers:
        """Who runs the jobs that read these files."""
        return Cluster(self.scheduler, files) if self.scheduler else self.workers


def make_shards(
    write: Callable[[Source, Path], None], sources: Mapping[Path, Source], what: str, workers: Workers
) -> None:
    """Call ``write(source, draft)`` for each shard that does not exist yet. The shards share one folder."""
    missing = [(source, path) for path, source in sources.items() if not path.exists()]
    if len(missing) < len(sources):
        console.print(f"  {what}: {len(sources) - len(missing)} of {len(sources)} shards already done")
    if missing:
        with scratch_folder(missing[0][1].parent) as scratch:
            workers = replace(workers, writes=scratch) if isinstance(workers, Cluster) else workers
            map_jobs(partial(_write_once, write, scratch), missing, what, workers)


@contextmanager
def companion_draft(draft: Path, target: Path) -> Iterator[Path]:
    """For a shard that is made along with the one at ``draft``: a path that becomes ``target`` after the block."""
    companion = draft.with_name(f"companion-{target.name}")
    yield companion
    with atomic_path(target) as near_target:  # which may be on another disk
        shutil.move(companion, near_target)


def _write_once(write: Callable[[Source, Path], None], scratch: Path, job: tuple[Source, Path]) -> None:
    """A worker that was given up for lost may still finish. Its shard is as good as ours, so the first one stays."""
    source, path = job
    if path.exists():
        return
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as own:
        draft = Path(own, path.name)
        write(source, draft)
        try:
            draft.rename(path)
        except OSError:
            if not path.exists():
                raise
