"""One process of a training, as ``launching.py`` starts it. It needs neither Kedro nor MLflow."""

import os
import pickle
import sys
import threading
from datetime import timedelta
from pathlib import Path

import torch
from filelock import FileLock
from torch import distributed
from torch.distributed.elastic.multiprocessing.errors import record

from au_pipeline.errors import UserError
from au_pipeline.files import atomic_path
from au_pipeline.garbage import spare_full_collections
from au_pipeline.parallel import usable_cores
from au_pipeline.progress import console
from au_pipeline.training.hardware import require_cards
from au_pipeline.training.launching import JOB, MESSAGE, WANTED

_LONGEST_WAIT = timedelta(hours=1)


def _exit_when_unwanted(job: Path) -> None:
    """The lock comes free when the run that started us is killed, on whichever machine that was."""
    try:
        FileLock(job / WANTED).acquire(poll_interval=0.5)
    finally:
        os._exit(1)


@record  # torchrun then ends its log with the traceback
def main(device: str, job: Path) -> None:
    spare_full_collections()
    threading.Thread(target=_exit_when_unwanted, args=[job], daemon=True).start()
    rank, size, local_rank, devices = (
        int(os.environ[name]) for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE")
    )
    console.stderr, console.quiet = False, rank > 0
    torch.set_num_threads(max(1, usable_cores() // devices))
    try:
        if device == "cuda":
            require_cards(devices)
            torch.cuda.set_device(local_rank)
        if size > 1:
            store = distributed.FileStore(str(job / "team"), size)
            backend = "nccl" if device == "cuda" else "gloo"
            distributed.init_process_group(backend, store=store, rank=rank, world_size=size, timeout=_LONGEST_WAIT)
        pickle.loads((job / JOB).read_bytes())()
    except UserError as error:
        with atomic_path(job / MESSAGE) as draft:
            draft.write_text(str(error), encoding="utf-8")
        os._exit(1)  # a tidy exit would wait for the others, which wait for us
    if size > 1:
        distributed.destroy_process_group()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
