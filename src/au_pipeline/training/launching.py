"""Starting ``worker.py``: under torchrun for several devices or machines, or alone beside other folds."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import CancelledError
from pathlib import Path
from typing import IO

import cloudpickle
from filelock import FileLock

from au_pipeline.errors import UserError
from au_pipeline.training.settings import TrainerSettings
from au_pipeline.training.side_by_side import Company

# In a job's folder: the work, a lock held for as long as its result is wanted, and a worker's message to the user.
JOB, WANTED, MESSAGE = "job.pickle", "wanted.lock", "message.txt"

_LOOPBACK = "lo0" if sys.platform == "darwin" else "lo"
_WORKER = ("-m", "au_pipeline.training.worker")
_PROGRESS = 2  # it comes on a worker's standard output, and is shown where ours is
_LOG, _LAST_LINES = "workers.log", 12
_SECONDS_BETWEEN_LOOKS = 0.2


def run_in_team(work: Callable[[], None], settings: TrainerSettings, device: str, folder: Path) -> None:
    """Call ``work`` in each process of a team. They meet through files in ``folder``, which all must see."""

    def launch(job: Path, log: IO[bytes]) -> int:
        command = _command(settings, device, job)
        try:
            return subprocess.call(command, stdout=_PROGRESS, stderr=log, env=_environment(settings))
        except OSError as error:
            raise UserError(
                f"trainer.launcher is to start the other machines, but {command[0]} cannot be run: "
                f"{error.strerror}. Run inside a Slurm allocation, or set another launcher."
            ) from error

    _run_job(work, launch, folder, "Run again to resume")


def run_in_company(work: Callable[[], None], company: Company, folder: Path) -> None:
    """Call ``work`` in one process, on its share of the cores."""
    # What torchrun would set. The worker then gives torch its threads.
    places = {"RANK": "0", "LOCAL_RANK": "0", "WORLD_SIZE": "1", "LOCAL_WORLD_SIZE": str(company.size)}
    environment = os.environ | places | {"OMP_NUM_THREADS": "1"}

    def launch(job: Path, log: IO[bytes]) -> int:
        with company.turn_at_bar() as has_bar:
            command, shown = [sys.executable, *_WORKER, "cpu", str(job)], _PROGRESS if has_bar else subprocess.DEVNULL
            process = subprocess.Popen(command, stdout=shown, stderr=log, env=environment)
            while process.poll() is None:
                if company.abandoned.wait(_SECONDS_BETWEEN_LOOKS):
                    process.terminate()
                    process.wait()
                    raise CancelledError
        return process.returncode

    _run_job(work, launch, folder, "Run again to resume, with trainer.folds_at_once=1 if memory ran out")


def _run_job(work: Callable[[], None], launch: Callable[[Path, IO[bytes]], int], folder: Path, remedy: str) -> None:
    # Only its owner can open this folder, and the pickle goes with it.
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder, ignore_cleanup_errors=True) as name:
        job = Path(name).resolve()
        (job / JOB).write_bytes(cloudpickle.dumps(work))
        with FileLock(job / WANTED), (job / _LOG).open("wb") as log:
            status = launch(job, log)
        if (job / MESSAGE).exists():
            raise UserError((job / MESSAGE).read_text(encoding="utf-8"))
        if status:
            lines = (job / _LOG).read_text(encoding="utf-8", errors="replace").splitlines()[-_LAST_LINES:]
            kept = (job / _LOG).replace(folder / _LOG)
            raise UserError("\n  ".join([f"A training process failed. {remedy}. {kept} ends with:", *lines]))


def _command(settings: TrainerSettings, device: str, job: Path) -> list[str]:
    torchrun = [sys.executable, "-m", "torch.distributed.run", f"--nnodes={settings.nodes}"]
    torchrun += [f"--nproc-per-node={settings.devices}", "--rdzv-backend=c10d", "--rdzv-conf=store_type=file"]
    torchrun += [f"--rdzv-endpoint={job / 'rendezvous'}", "--local-addr=127.0.0.1"]
    launcher = shlex.split(settings.launcher.replace("{nodes}", str(settings.nodes))) if settings.nodes > 1 else []
    return [*launcher, *torchrun, *_WORKER, device, str(job)]


def _environment(settings: TrainerSettings) -> dict[str, str]:
    """Torchrun's own store listens on every interface, and is not needed. One machine talks only to itself."""
    loopback = dict.fromkeys(["GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"], _LOOPBACK) if settings.nodes == 1 else {}
    return {**os.environ, **loopback, "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1"}
