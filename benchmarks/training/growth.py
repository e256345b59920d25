"""The time of a training step as the crop store grows, and with less memory than the store. It needs Linux.

    python benchmarks/training/growth.py [FRAMES ...]

The network is the smoke preset's, so that reading is a large part of a step, and the crops are raw ones of 256 px.
Each size runs in a process that may allocate 1.5 GB. Under a container's or Slurm's limit, the store's cached pages
count too, and the system drops them as it needs to.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import ours
import pandas as pd
from made_up import write_corpus
from presets import read_preset

from au_pipeline.progress import console

_SIZE, _WARM_UP, _TIMED, _CAP = 256, 10, 100, 1500 * 2**20


def step_seconds(folder: Path, frames: pd.DataFrame) -> float:
    resource.setrlimit(resource.RLIMIT_DATA, (_CAP, _CAP))
    console.quiet, steps = True, _WARM_UP + _TIMED
    changes = ours.with_schedules(epochs=1, min_epoch_steps=steps, max_epoch_steps=steps)
    preset = read_preset("smoke", crops={"size": _SIZE}, trainer={"device": "cpu"}, **changes)
    ours.ClockedTrainer.warm_up, ours.ClockedTrainer.times = _WARM_UP, []
    piap = ours.make_methods(preset, folder, folder, ours.ClockedTrainer)[0]
    piap.keeping(pi=False, ap=False).train_encoder("", frames, None, None)
    start, end = ours.ClockedTrainer.times
    return (end - start) / _TIMED


def main(counts: list[int]) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # for the timed process: each thread's buffers count against the cap
    print("| Frames | Crop store, GB | ms a step |\n|---|---|---|")
    for count in counts:
        with tempfile.TemporaryDirectory() as name:
            frames = write_corpus(Path(name), count, _SIZE, files=False, encoding="raw")
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                seconds = process.submit(step_seconds, Path(name), frames).result()
            print(f"| {count:,} | {(Path(name) / frames['shard'][0]).stat().st_size / 1e9:.1f} | {1e3 * seconds:.1f} |")


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [2000, 20000])
