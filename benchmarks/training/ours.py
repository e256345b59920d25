"""Our trainings on the made-up corpus, through the same calls as the pipelines', and a clock on their steps."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from made_up import AUS, FRAME_RATE, write_corpus
from presets import Preset

from au_pipeline.crops.store import CropStore
from au_pipeline.methods.dpattnet.method import Dpattnet
from au_pipeline.methods.dpattnet.patches import crop_recipe
from au_pipeline.methods.piap_df.method import PiapDf
from au_pipeline.methods.tgan_affc.method import TganAffc
from au_pipeline.training.settings import Schedule
from au_pipeline.training.stage import Stage
from au_pipeline.training.stepping import Steps
from au_pipeline.training.trained import Trained
from au_pipeline.training.trainer import Trainer

PIAP_STAGES = ["generator", "identity", "joint", "encoder", "feedback"]


@dataclass(frozen=True)
class Corpus:
    """``clips`` are ``frames`` at the size of D-PAttNet's crops."""

    folder: Path
    frames: pd.DataFrame
    clips: pd.DataFrame

    @classmethod
    def write(cls, folder: Path, preset: Preset, count: int, files: bool = True) -> "Corpus":
        sizes = (preset.crops.size, crop_recipe(preset.dpattnet).size)
        return cls(folder, *(write_corpus(folder, count, size, files) for size in sizes))


def clocked(steps: Iterable[Any], device: torch.device, first: int, last: int, times: list[float]) -> Iterator[Any]:
    """Passes the steps on, and notes the time once ``first`` of them are done, and once ``last`` are."""
    for done, logged in enumerate(steps, 1):
        if done in (first, last):
            if device.type != "cpu":
                torch.accelerator.synchronize()
            times.append(time.perf_counter())
        yield logged


class ClockedTrainer(Trainer):
    """``times`` gets two entries for each training: after ``warm_up`` steps, and after the last."""

    warm_up: int
    times: list[float]

    def steps(self, stage: Stage, schedule: Schedule) -> Steps:
        steps = super().steps(stage, schedule)
        take = steps.take
        steps.take = lambda first: clocked(take(first), self.device, self.warm_up, steps.count, self.times)
        return steps


def make_methods(
    preset: Preset, folder: Path, checkpoints: Path, kind: type[Trainer] = Trainer
) -> tuple[PiapDf, Dpattnet, TganAffc]:
    def trainer(size: int) -> Trainer:
        return kind(preset.trainer, 0, CropStore(folder), size, checkpoints)

    return (
        PiapDf(trainer(preset.crops.size), preset.piap_df),
        Dpattnet(trainer(crop_recipe(preset.dpattnet).size), preset.dpattnet, FRAME_RATE),
        TganAffc(trainer(preset.crops.size), preset.tgan_affc),
    )


def train_piap(method: PiapDf, frames: pd.DataFrame) -> dict[str, Trained]:
    generator, identity = method.train_generator("Generator", frames, AUS), method.train_identity("Identity", frames)
    joint = method.train_joint("Joint", frames, generator)
    encoder = method.train_encoder("Encoder", frames, joint, identity)
    student = method.train_student("Feedback", frames, joint, identity, encoder)
    return dict(zip(PIAP_STAGES, [generator, identity, joint, encoder, student], strict=True))


def train_gan(method: TganAffc, frames: pd.DataFrame) -> Trained:
    return method.train_gan("TGAN-AFFC", frames, frames[frames["part"] == "train"])


def with_schedules(**schedule: int) -> dict[str, Any]:
    """For ``read_preset``: the same change to every schedule."""
    piap = {"schedules": dict.fromkeys(PIAP_STAGES, schedule)}
    return {"piap_df": piap, "dpattnet": {"schedule": dict(schedule)}, "tgan_affc": {"schedule": dict(schedule)}}
