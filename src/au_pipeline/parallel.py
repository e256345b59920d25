"""Independent jobs on a pool of processes, or on a cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from typing import TypeVar

import cv2

from au_pipeline.allocator import reuse_frame_memory
from au_pipeline.cluster import Cluster
from au_pipeline.errors import UserError
from au_pipeline.progress import track

Job = TypeVar("Job")
Result = TypeVar("Result")
# How many processes to start on this machine, by default one a core; or a cluster.
Workers = int | Cluster | None


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_batches(
    files: Sequence[Job], size: int, stands_alone: Callable[[Job], bool] = lambda _: False
) -> list[list[Job]]:
    """The files of each job: one video, or up to ``size`` stills."""
    stills = [file for file in files if not stands_alone(file)]
    batches = [stills[start : start + size] for start in range(0, len(stills), size)]
    return [[file] for file in files if stands_alone(file)] + batches


def map_jobs(
    work: Callable[[Job], Result], jobs: Sequence[Job], description: str, workers: Workers = None
) -> list[Result]:
    """Return ``work(job)`` for each job, in order, under a progress bar. The first error stops the rest."""
    if not jobs:
        return []
    running = workers.run(work, jobs) if isinstance(workers, Cluster) else _run_here(work, jobs, description, workers)
    with closing(running):
        results = dict(track(running, description, len(jobs)))
    return [results[place] for place in range(len(jobs))]


def _run_here(
    work: Callable[[Job], Result], jobs: Sequence[Job], description: str, workers: int | None
) -> Generator[tuple[int, Result], None, None]:
    workers = min(workers or usable_cores(), len(jobs))
    if workers == 1:
        yield from enumerate(map(work, jobs))
        return
    # Forking a process that has started torch's or onnxruntime's threads can deadlock.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        places = {pool.submit(work, job): place for place, job in enumerate(jobs)}
        for future in as_completed(places):
            yield places[future], future.result()
    except BrokenProcessPool as error:
        raise UserError(
            f"{description}: a worker process died, most likely for lack of memory. Run again with fewer "
            "workers; finished work is kept."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    cv2.setNumThreads(1)
    reuse_frame_memory()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, without a traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
