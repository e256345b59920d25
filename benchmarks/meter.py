"""A whole process's time and memory. A child starts with its parent's peak memory, so this small script runs it."""

import os
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    """``megabytes`` is the peak resident memory, summed over the command's processes."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def script(name: str) -> str:
    """A command of this environment."""
    return str(Path(sys.executable).with_name(name))


def kedro_run(pipeline: str, env: str, params: str) -> list[str]:
    return [script("kedro"), "run", f"--pipeline={pipeline}", f"--env={env}", f"--params={params}"]


def workspace(folder: Path) -> Path:
    subprocess.run([script("au-pipeline"), "init", folder], check=True, stdout=subprocess.DEVNULL)
    return folder


def use_two_cores() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def measure(command: Sequence[str | Path], folder: Path | None = None) -> Cost:
    words = list(map(str, command))
    done = subprocess.run([sys.executable, __file__, *words], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{shlex.join(words)} failed.\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def _run(command: list[str]) -> int:
    sums = [0]

    def watch() -> None:
        while True:
            with suppress(psutil.NoSuchProcess):
                sums.append(sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)))
            time.sleep(0.2)

    Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    status = subprocess.run(command, stdout=sys.stderr).returncode
    seconds, use = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(seconds, use.ru_utime + use.ru_stime, max(*sums, use.ru_maxrss * 1024) / 1e6)
    return status


if __name__ == "__main__":
    sys.exit(_run(sys.argv[1:]))
