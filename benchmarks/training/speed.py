"""Samples a second of every neural training, beside the baseline of plain.py. `make bench-train` runs this.

Each side has a process of its own, so that neither inherits the other's settings or memory.
"""

import argparse
import multiprocessing
import tempfile
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import ours
import torch
from made_up import AUS
from plain import Plain
from plain_dpattnet import train_dpattnet
from plain_gan import train_gan
from plain_piap import PlainPiap
from presets import Preset, read_preset

from au_pipeline.methods.dpattnet.patches import crop_recipe
from au_pipeline.progress import console
from au_pipeline.training.hardware import pick_device, uses_bfloat16

# At the papers' sizes the baseline cannot hold a whole batch in 24 GB. Its clips need 0.7 GB each.
_CPU_BATCH = 16
_GPU_STEPS, _CPU_STEPS = (20, 60), (1, 2)  # to warm up, and timed
_BP4D_CODED, _BP4D_FRAMES, _BP4D_FOLDS = 146_847, 387_000, 3


@dataclass(frozen=True)
class Job:
    preset: Preset
    corpus: ours.Corpus
    warm_up: int
    timed: int


def batch_sizes(preset: Preset) -> dict[str, int]:
    piap = {f"PIAP-DF {name}": getattr(preset.piap_df.schedules, name).batch_size for name in ours.PIAP_STAGES}
    return piap | {"D-PAttNet": preset.dpattnet.schedule.batch_size, "TGAN-AFFC": preset.tgan_affc.schedule.batch_size}


def time_plain(job: Job) -> list[float]:
    preset, times = job.preset, []
    frames, clips = (table[table["part"] == "train"] for table in (job.corpus.frames, job.corpus.clips))
    plain = Plain(preset.trainer, preset.crops.size, pick_device(preset.trainer))
    piap = PlainPiap(plain, preset.piap_df, AUS)
    for start in (
        *(piap.train_generator, piap.train_identity, piap.train_joint, piap.train_encoder),
        lambda frames: piap.train_student(frames, frames),
        lambda _: train_dpattnet(replace(plain, size=crop_recipe(preset.dpattnet).size), preset.dpattnet, clips),
        lambda frames: train_gan(plain, preset.tgan_affc, frames),
    ):
        deque(ours.clocked(start(frames), plain.device, job.warm_up, job.warm_up + job.timed, times), 0)
    return times


def time_ours(job: Job) -> list[float]:
    console.quiet = True
    ours.ClockedTrainer.warm_up, ours.ClockedTrainer.times = job.warm_up, []
    with tempfile.TemporaryDirectory() as name:
        piap, dpattnet, gan = ours.make_methods(job.preset, job.corpus.folder, Path(name), ours.ClockedTrainer)
        ours.train_piap(piap, job.corpus.frames)
        dpattnet.train("D-PAttNet", job.corpus.clips)
        ours.train_gan(gan, job.corpus.frames)
    return ours.ClockedTrainer.times


def measure(name: str, device: str, float32: bool = False, compiled: bool = True) -> dict[str, dict[str, float]]:
    """Each side's samples a second in each training. Ours comes last in its fastest precision."""
    chosen = read_preset(name, trainer={"device": device})
    hardware = pick_device(chosen.trainer)
    is_cpu = hardware.type == "cpu"
    warm_up, timed = _CPU_STEPS if is_cpu and name != "demo" else _GPU_STEPS
    steps = warm_up + timed
    changes = ours.with_schedules(epochs=1, min_epoch_steps=steps, max_epoch_steps=steps)
    if is_cpu and name == "paper":
        changes = ours.with_schedules(epochs=1, min_epoch_steps=steps, max_epoch_steps=steps, batch_size=_CPU_BATCH)
        changes["dpattnet"]["schedule"]["batch_size"] = chosen.dpattnet.run
    changes["tgan_affc"] |= {"discriminator_steps": {"face": 1, "expression": 1}}

    def preset(precision: str) -> Preset:
        # A training of a real corpus's length is compiled on a GPU.
        trainer = {"precision": precision, "compile": compiled and hardware.type == "cuda", "checkpoint_seconds": 1e9}
        return read_preset(name, trainer=trainer | {"device": device}, **changes)

    has_bfloat16 = uses_bfloat16(chosen.trainer, hardware)
    precisions = ["float32"] * (float32 or not has_bfloat16) + ["bfloat16"] * has_bfloat16
    sides = {"Baseline": (time_plain, preset("float32"))} | {f"Ours, {p}": (time_ours, preset(p)) for p in precisions}
    sizes, speeds = batch_sizes(preset("float32")), {}
    with tempfile.TemporaryDirectory() as folder:
        # No frame comes twice, so no cache helps.
        corpus = ours.Corpus.write(Path(folder), chosen, max(200, steps * max(sizes.values())))
        for side, (time_side, settings) in sides.items():
            console.print(f"Timing: {side}")
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                times = process.submit(time_side, Job(settings, corpus, warm_up, timed)).result()
            seconds = np.diff(times)[::2] / timed
            speeds[side] = {row: size / each for (row, size), each in zip(sizes.items(), seconds, strict=True)}
    where = torch.cuda.get_device_name() if hardware.type == "cuda" else f"{torch.get_num_threads()} threads"
    print(f"Samples a second: preset {name}, {hardware.type} ({where}), batches of {sorted(set(sizes.values()))}\n")
    return speeds


def bp4d_hours(speeds: dict[str, float]) -> dict[str, float]:
    """The steps of three folds on the paper preset's schedules, without preparation or validation."""
    paper = read_preset("paper")
    passes = (_BP4D_FOLDS - 1) * 0.85 / 3600  # two folds train on a frame, unless it is a validation person's
    pool = _BP4D_FRAMES - (1 - paper.piap_df.feedback.hidden_share) * _BP4D_CODED
    counts = dict(zip(ours.PIAP_STAGES, [_BP4D_FRAMES, _BP4D_FRAMES, _BP4D_CODED, _BP4D_CODED, pool], strict=True))
    schedules = paper.piap_df.schedules
    piap = sum(getattr(schedules, name).epochs * count / speeds[f"PIAP-DF {name}"] for name, count in counts.items())
    dpattnet = paper.dpattnet.schedule.epochs * _BP4D_CODED / speeds["D-PAttNet"]
    return {"PIAP-DF": passes * piap, "D-PAttNet": passes * dpattnet}


def show(speeds: dict[str, dict[str, float]], is_paper: bool) -> None:
    baseline, *others = speeds.values()
    print(f"| Training | {' | '.join(speeds)} |\n{'|---' * (len(speeds) + 1)}|")
    for row, plain in baseline.items():
        cells = [f"{side[row]:,.2f} ({side[row] / plain:.1f}x)" for side in others]
        print(f"| {row} | {plain:,.2f} | {' | '.join(cells)} |")
    print()
    for method, hours in bp4d_hours(others[-1]).items() if is_paper else ():
        print(f"Projected for {method} on BP4D: {hours:,.1f} hours, and {bp4d_hours(baseline)[method]:,.1f} plainly")
    lowest = min(others[-1][row] / plain for row, plain in baseline.items() if row.startswith("PIAP-DF"))
    print(f"Lowest PIAP-DF ratio: {lowest:.2f}")


def parser(description: str, device: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--preset", choices=["paper", "demo", "smoke"], default="paper", help="the sizes to time")
    options.add_argument("--device", choices=["auto", "cpu", "cuda", "mps"], default=device)
    options.add_argument("--float32", action="store_true", help="also time ours in float32")
    options.add_argument("--no-compile", action="store_true", help="on a GPU, skip torch.compile and its minutes")
    return options


def run(options: argparse.Namespace) -> None:
    show(measure(options.preset, options.device, options.float32, not options.no_compile), options.preset == "paper")


if __name__ == "__main__":
    run(parser(__doc__, "auto").parse_args())
