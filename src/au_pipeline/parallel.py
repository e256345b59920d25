"""Independent jobs on a pool of processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

import cv2

from au_pipeline.errors import UserError
from au_pipeline.progress import track

Job = TypeVar("Job")
Result = TypeVar("Result")


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_jobs(
    work: Callable[[Job], Result], jobs: Sequence[Job], description: str, workers: int | None = None
) -> list[Result]:
    """Return ``work(job)`` for each job, in order, under a progress bar. The first error stops the rest."""
    if not jobs:
        return []
    workers = min(workers or usable_cores(), len(jobs))
    if workers == 1:
        return [work(job) for job in track(jobs, description, len(jobs))]
    # Forking a process that has started torch's or onnxruntime's threads can deadlock.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        futures = [pool.submit(work, job) for job in jobs]
        for future in track(as_completed(futures), description, len(jobs)):
            future.result()
        return [future.result() for future in futures]
    except BrokenProcessPool as error:
        raise UserError(
            f"{description}: a worker process died, most likely for lack of memory. Run again with fewer "
            "workers; finished work is kept."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, without a traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
