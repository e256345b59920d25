"""Check every neural method on a GPU, with neither Kedro nor a download. CJCRF and fusion use none.

    PYTHONPATH=src python benchmarks/training/gpu_check.py

Each is trained briefly on a made-up corpus, on two GPUs too if there are two. Its loss must fall, and its outputs must
agree with the CPU's. Then come the speed table and the hours projected for BP4D.
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import ours
import speed
import torch
from presets import Preset, read_preset

from au_pipeline.errors import UserError
from au_pipeline.training.hardware import pick_device
from au_pipeline.training.trained import Trained

_EPOCHS, _STEPS, _FRAMES = 3, 20, 400
_TOLERANCE = 1e-3  # as for an exported model
# Where the main loss has a moving target: a teacher's guesses, or the discriminators.
_STEADY_LOSSES = {"PIAP-DF feedback": "teacher_loss", "TGAN-AFFC": "head_loss"}


def _probabilities(preset: Preset, corpus: ours.Corpus, trainings: dict[str, Trained]) -> dict[str, np.ndarray]:
    piap, dpattnet, gan = ours.make_methods(preset, corpus.folder, corpus.folder)
    wanted = (corpus.frames["slot"] < 40).to_numpy()
    return {
        "PIAP-DF": piap.encode(piap.load_encoder(trainings["PIAP-DF feedback"]), corpus.frames[wanted])[0],
        "D-PAttNet": dpattnet.score(trainings["D-PAttNet"], corpus.clips, wanted)[0],
        "TGAN-AFFC": gan.probabilities(gan.load_model(trainings["TGAN-AFFC"]), corpus.frames[wanted]),
    }


def checks(preset: Preset, corpus: ours.Corpus) -> Iterator[tuple[bool, str]]:
    piap, dpattnet, gan = ours.make_methods(preset, corpus.folder, corpus.folder)
    trainings = {f"PIAP-DF {name}": trained for name, trained in ours.train_piap(piap, corpus.frames).items()}
    trainings |= {
        "D-PAttNet": dpattnet.train("D-PAttNet", corpus.clips),
        "TGAN-AFFC": ours.train_gan(gan, corpus.frames),
    }
    for name, trained in trainings.items():
        loss = _STEADY_LOSSES.get(name, "loss")
        first, last = trained.curve[-_EPOCHS][loss], trained.curve[-1][loss]
        yield last < first, f"{name}: the loss went from {first:.3f} to {last:.3f}"
    on_cpu = _probabilities(replace(preset, trainer=replace(preset.trainer, device="cpu")), corpus, trainings)
    for name, found in _probabilities(preset, corpus, trainings).items():
        gap = np.abs(found - on_cpu[name]).max()
        yield gap <= _TOLERANCE, f"{name}: probabilities differ from the CPU's by at most {gap:.1e}"


def main() -> int:
    options = speed.parser(__doc__, "cuda").parse_args()
    changes = ours.with_schedules(epochs=_EPOCHS, min_epoch_steps=_STEPS, max_epoch_steps=_STEPS)
    changes["piap_df"]["schedules"]["feedback"] = changes["piap_df"]["schedules"]["feedback"] | {"learning_rate": 1e-3}
    size = "smoke" if options.preset == "smoke" else "demo"
    preset = read_preset(size, trainer={"device": options.device}, **changes)
    has_two = pick_device(preset.trainer).type == "cuda" and torch.cuda.device_count() > 1
    failures = 0
    with tempfile.TemporaryDirectory() as name:
        corpus = ours.Corpus.write(Path(name), preset, _FRAMES, files=False)
        for devices in range(1, 2 + has_two):
            results = list(checks(replace(preset, trainer=replace(preset.trainer, devices=devices)), corpus))
            for passed, text in results:
                print(f"{'ok' if passed else 'FAILED':6} {text}{', on two GPUs' * (devices > 1)}")
                failures += not passed
    print()
    speed.run(options)
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
