"""What a stage needs around it: a device, crops as tensors, and a store of finished trainings."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from au_pipeline.crops.store import CropStore
from au_pipeline.files import fingerprint, source_fingerprint
from au_pipeline.garbage import collecting_after
from au_pipeline.parallel import usable_cores
from au_pipeline.tables import table_fingerprint
from au_pipeline.training import team
from au_pipeline.training.augmentation import Pictures, as_images, with_changes
from au_pipeline.training.batches import Draw
from au_pipeline.training.checkpoints import load_tensors, save_tensors, under_prefix
from au_pipeline.training.cpu_layers import speed_up_layers
from au_pipeline.training.feeding import feed
from au_pipeline.training.hardware import giving_advice, pick_device, tune_process, uses_bfloat16
from au_pipeline.training.launching import run_in_company, run_in_team
from au_pipeline.training.loop import Loop
from au_pipeline.training.settings import Schedule, TrainerSettings
from au_pipeline.training.side_by_side import COMPANY, side_by_side
from au_pipeline.training.stage import Stage
from au_pipeline.training.stepping import Steps
from au_pipeline.training.trained import Trained, train_once

Network = TypeVar("Network", bound=nn.Module)

_LAYOUTS = {4: torch.channels_last, 5: torch.channels_last_3d}
_PIXELS_AT_ONCE = {"cpu": 2**19, "mps": 2**21, "cuda": 2**22}


class Trainer:
    """Trains stages on one crop store, and keeps each result under a fingerprint of what made it."""

    def __init__(self, settings: TrainerSettings, seed: int, crops: CropStore, size: int, folder: Path) -> None:
        self.settings, self.seed, self.crops, self.size, self.folder = settings, seed, crops, size, folder
        tune_process()
        self.device = pick_device(settings)
        self.bfloat16 = uses_bfloat16(settings, self.device)

    @property
    def hardware(self) -> str:
        return f"on {self.device}, in {'bfloat16' if self.bfloat16 else 'float32'}"

    def place(self, network: Network) -> Network:
        """On the device, with its convolutions' channels last."""
        for weights in network.to(self.device).parameters():
            weights.data = weights.data.to(memory_format=_LAYOUTS.get(weights.ndim, torch.preserve_format))
        if self.device.type == "cpu":
            speed_up_layers(network)
        return network

    def autocast(self, enabled: bool = True) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=enabled and self.bfloat16)

    def optimiser(self, parameters: Iterable[Any], schedule: Schedule) -> torch.optim.Optimizer:
        decay = self.settings.weight_decay
        return torch.optim.AdamW(parameters, schedule.learning_rate, weight_decay=decay, fused=True)

    def tensor(self, values: np.ndarray | pd.DataFrame) -> Tensor:
        return torch.tensor(np.asarray(values), dtype=torch.float32, device=self.device)

    def images(self, frames: pd.DataFrame) -> Tensor:
        """``(B, 3, size, size)`` in [0, 1]."""
        return as_images(torch.from_numpy(self.crops.read(frames)).to(self.device))

    def pictures(self, frames: pd.DataFrame) -> Callable[[np.ndarray, Draw], Pictures]:
        """For a stage's ``read``: gives the frames at some positions, with the draw's augmentation."""
        read = self.crops.reader(frames)
        return lambda rows, draw: with_changes(read(rows), draw, self.settings.augmentation)

    @torch.no_grad()
    def apply(self, function: Callable[[Tensor], Tensor], frames: pd.DataFrame, exact: bool = False) -> np.ndarray:
        """``function`` of the frames' unchanged crops, a batch at a time; in float32 if ``exact``."""
        count, read = max(1, _PIXELS_AT_ONCE[self.device.type] // self.size**2), self.crops.reader(frames)

        def results(batches: Sequence[np.ndarray]) -> list[np.ndarray]:
            crops = feed(lambda rows: torch.from_numpy(read(rows)), batches, self.device)
            return [function(as_images(batch)).float().cpu().numpy() for batch in crops]

        with self.autocast(not exact):
            batches = np.split(np.arange(len(frames)), range(count, len(frames), count))
            return np.concatenate(team.share_out(results, batches))

    def steps(self, stage: Stage, schedule: Schedule) -> Steps:
        return Steps(stage, schedule, self.settings, self.seed, self.device)

    def weights_file(self, trained: Trained) -> Path:
        return self.folder / f"{trained.key}.safetensors"

    def load(self, network: Network, trained: Trained, prefix: str = "") -> Network:
        """Give the network those of the trained weights whose names have the prefix, ready to evaluate."""
        network.load_state_dict(under_prefix(prefix, load_tensors(self.weights_file(trained))[0]))
        return self.place(network).eval()

    def each_fold(self, train: Callable[[str, str], Trained], folds: Collection[str]) -> dict[str, Trained]:
        """``train(title, fold)`` for each fold, which is to call :meth:`train`. On a CPU they may run side by side."""
        has_room = self.device.type == "cpu" and self.settings.processes == 1 and usable_cores() > 1
        at_once = min(self.settings.folds_at_once, len(folds)) if has_room else 1
        beside = f", beside {at_once - 1} more" * (at_once > 1)
        return side_by_side(lambda fold: train(f"Fold {fold}{beside}", fold), folds, at_once)

    def train(
        self,
        title: str,
        build: Callable[[], Stage],
        schedule: Schedule,
        *,
        frames: pd.DataFrame,
        outputs: list[str],
        parents: Sequence[Trained] = (),
        recipe: Any,
    ) -> Trained:
        """Train the stage that ``build`` makes, or return the stored result of the same training.

        ``frames`` is every frame that the stage may read, ``parents`` every network that it learns from,
        and ``recipe`` whatever else decides its weights.
        """
        settings = self.settings
        # Batch norm sees one share at a time, so their number matters, but not where each is computed.
        shared = (self.seed, settings.augmentation, settings.weight_decay, self.bfloat16, settings.shares)
        inputs = (table_fingerprint(frames), [parent.key for parent in parents])
        key = fingerprint(recipe, outputs, schedule, shared, inputs, source_fingerprint(Path(__file__).parent))
        result, checkpoint = (self.folder / f"{key}{kind}.safetensors" for kind in ("", ".unfinished"))

        def fit() -> None:
            tune_process()  # again: this may be a worker, and preparation has allocator settings of its own
            torch.manual_seed(self.seed)
            with giving_advice(title, settings):
                loop = Loop(title, self.steps(build(), schedule), checkpoint)
                loop.run(settings.checkpoint_seconds)
            if team.is_lead():
                people = set(frames["person"]).union(*(parent.people_seen for parent in parents))
                trained = Trained(key, outputs, sorted(people), loop.progress.curve, loop.progress.kept_epoch)
                save_tensors(result, loop.kept, asdict(trained))
                checkpoint.unlink(missing_ok=True)

        def fit_somewhere() -> None:
            if company := COMPANY.get():
                run_in_company(fit, company, self.folder)
            elif settings.processes > 1:
                torch.cuda.empty_cache()
                run_in_team(fit, settings, self.device.type, self.folder)
            else:
                with collecting_after():
                    fit()

        train_once(title, result, fit_somewhere)
        return Trained(**load_tensors(result)[1])
