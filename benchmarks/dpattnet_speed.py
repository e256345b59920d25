"""D-PAttNet with each frame computed once, beside the same network run clip by clip.

    python benchmarks/dpattnet_speed.py [PRESET]

Both sides use the same cores, precision and layout, on random crops with random weights.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from au_pipeline.bundle.history import History
from au_pipeline.bundle.onnx_runner import OnnxRunner, State, open_session
from au_pipeline.crops.store import CropStore, write_shard
from au_pipeline.methods.dpattnet.method import Dpattnet
from au_pipeline.methods.dpattnet.network import Network
from au_pipeline.methods.dpattnet.patches import crop_recipe
from au_pipeline.methods.dpattnet.stage import PatchStage
from au_pipeline.methods.dpattnet.streaming import export_stream
from au_pipeline.parallel import usable_cores
from au_pipeline.pipelines.configuration import LOADER_ARGS, ConfigLoader, typed_parameters
from au_pipeline.training.export import Exporter
from au_pipeline.training.trainer import Trainer

_AUS, _FRAMES, _RATE = ["AU01", "AU12"], 400, 25


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The median, after one run to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def time_prediction(method: Dpattnet, crops: np.ndarray) -> None:
    network = method.trainer.place(Network(method.settings, len(_AUS))).eval().requires_grad_(False)
    clip = torch.from_numpy(crops[: network.frames]).permute(3, 0, 1, 2)[None] / 255
    in_torch = seconds(lambda: network(clip), 3)
    part, file = export_stream(Exporter(), network, "patches", crop_recipe(method.settings), _AUS, _RATE, crops[:2])
    runner, history, frames = OnnxRunner(part, file, usable_cores()), History[State](method.memory), count()
    streamed = seconds(lambda: runner.follow({"crop": crops[:1]}, history, next(frames) / _RATE), 20)
    session = open_session(Exporter().to_onnx(network, {"clip": clip}), usable_cores())
    in_onnx = seconds(lambda: session.run(None, {"clip": clip.numpy()}), 3)
    print(
        f"Prediction, ms a frame: streamed {1000 * streamed:.1f}, clip by clip {1000 * in_torch:.1f} in torch and "
        f"{1000 * in_onnx:.1f} in ONNX. {min(in_torch, in_onnx) / streamed:.1f}x the faster of those."
    )


def time_training(method: Dpattnet) -> None:
    """A batch is one run, or as many single clips: 50 whole clips at the paper's size need over 30 GB."""
    slots, targets = np.arange(_FRAMES), method.settings.run
    frames = pd.DataFrame({"shard": "crops", "slot": slots, "seconds": slots / _RATE, "opens_track": slots == 0})
    frames = frames.assign(part="train", **dict.fromkeys(_AUS, slots % 2))

    def per_frame(run: int) -> float:
        settings = replace(method.settings, run=run, schedule=replace(method.settings.schedule, batch_size=targets))
        stage = PatchStage(method.trainer, settings, frames, method.memory, method.networks(_AUS))
        return seconds(method.trainer.steps(stage, settings.schedule).take().__next__, 2) / targets

    in_runs, by_clip = per_frame(targets), per_frame(1)
    precision = "bfloat16" if method.trainer.bfloat16 else "float32"
    print(
        f"Training in {precision}, ms a labelled frame: in runs of {targets} {1000 * in_runs:.1f}, "
        f"clip by clip {1000 * by_clip:.1f}. {by_clip / in_runs:.1f}x."
    )


def main(preset: str = "paper") -> None:
    chosen = {"preset": preset, "trainer": {"device": "cpu"}}
    parameters = typed_parameters(ConfigLoader(str(Path(__file__).parents[1] / "conf"), None, chosen, **LOADER_ARGS))
    size = crop_recipe(parameters.dpattnet).size
    crops = np.random.default_rng(0).integers(0, 256, (_FRAMES, size, size, 3), np.uint8)
    with tempfile.TemporaryDirectory() as name:
        write_shard(Path(name) / "crops", crops, size, "raw")
        trainer = Trainer(parameters.trainer, 0, CropStore(Path(name)), size, Path(name))
        method = Dpattnet(trainer, parameters.dpattnet, _RATE)
        time_prediction(method, crops)
        time_training(method)


if __name__ == "__main__":
    main(*sys.argv[1:])
