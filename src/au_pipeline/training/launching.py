"""Starting torchrun on ``worker.py``, for a training on several devices or machines."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import cloudpickle
from filelock import FileLock

from au_pipeline.errors import UserError
from au_pipeline.training.settings import TrainerSettings

# In a job's folder: the work, a lock held for as long as its result is wanted, and a worker's message to the user.
JOB, WANTED, MESSAGE = "job.pickle", "wanted.lock", "message.txt"

_LOOPBACK = "lo0" if sys.platform == "darwin" else "lo"
_LAST_LINES = 12


def run_in_processes(work: Callable[[], None], settings: TrainerSettings, device: str, folder: Path) -> None:
    """Call ``work`` in each process of a team. They meet through files in ``folder``, which all must see."""
    log = folder / "workers.log"
    # Only its owner can open this folder, and the pickle goes with it.
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder, ignore_cleanup_errors=True) as name:
        job = Path(name).resolve()
        (job / JOB).write_bytes(cloudpickle.dumps(work))
        command = _command(settings, device, job)
        with FileLock(job / WANTED), log.open("wb") as errors:
            try:
                # Progress comes on the workers' standard output, and is shown where ours is.
                done = subprocess.run(command, stdout=2, stderr=errors, env=_environment(settings), check=False)
            except OSError as error:
                raise UserError(
                    f"trainer.launcher is to start the other machines, but {command[0]} cannot be run: "
                    f"{error.strerror}. Run inside a Slurm allocation, or set another launcher."
                ) from error
        if (job / MESSAGE).exists():
            raise UserError((job / MESSAGE).read_text(encoding="utf-8"))
    if done.returncode:
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()[-_LAST_LINES:]
        raise UserError("\n  ".join([f"A training process failed. Run again to resume. {log} ends with:", *lines]))


def _command(settings: TrainerSettings, device: str, job: Path) -> list[str]:
    torchrun = [sys.executable, "-m", "torch.distributed.run", f"--nnodes={settings.nodes}"]
    torchrun += [f"--nproc-per-node={settings.devices}", "--rdzv-backend=c10d", "--rdzv-conf=store_type=file"]
    torchrun += [f"--rdzv-endpoint={job / 'rendezvous'}", "--local-addr=127.0.0.1"]
    launcher = shlex.split(settings.launcher.replace("{nodes}", str(settings.nodes))) if settings.nodes > 1 else []
    return [*launcher, *torchrun, "-m", "au_pipeline.training.worker", device, str(job)]


def _environment(settings: TrainerSettings) -> dict[str, str]:
    """Torchrun's own store listens on every interface, and is not needed. One machine talks only to itself."""
    loopback = dict.fromkeys(["GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"], _LOOPBACK) if settings.nodes == 1 else {}
    return {**os.environ, **loopback, "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1"}
