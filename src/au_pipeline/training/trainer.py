"""What a stage needs around it: a device, crops as tensors, and a store of finished trainings."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import torch
from filelock import FileLock
from torch import Tensor, nn

from au_pipeline.allocator import keep_freed_memory
from au_pipeline.crops.store import CropStore
from au_pipeline.files import fingerprint, source_fingerprint
from au_pipeline.progress import console
from au_pipeline.tables import table_fingerprint
from au_pipeline.training.augmentation import random_warps, relight, warp
from au_pipeline.training.checkpoints import load_tensors, save_tensors, under_prefix
from au_pipeline.training.hardware import pick_device, uses_bfloat16
from au_pipeline.training.loop import Loop, Stage
from au_pipeline.training.settings import Schedule, TrainerSettings
from au_pipeline.training.trained import Trained

Network = TypeVar("Network", bound=nn.Module)

_LAYOUTS = {4: torch.channels_last, 5: torch.channels_last_3d}
_PIXELS_AT_ONCE = {"cpu": 2**19, "mps": 2**21, "cuda": 2**22}


class Trainer:
    """Trains stages on one crop store, and keeps each result under a fingerprint of what made it."""

    def __init__(self, settings: TrainerSettings, seed: int, crops: CropStore, size: int, folder: Path) -> None:
        self.settings, self.seed, self.crops, self.size, self.folder = settings, seed, crops, size, folder
        keep_freed_memory()
        self.device = pick_device(settings)
        self.bfloat16 = uses_bfloat16(settings, self.device)

    def place(self, network: Network) -> Network:
        """On the device, with its convolutions' channels last."""
        for weights in network.to(self.device).parameters():
            weights.data = weights.data.to(memory_format=_LAYOUTS.get(weights.ndim, torch.preserve_format))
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
        return torch.from_numpy(self.crops.read(frames)).to(self.device).permute(0, 3, 1, 2) / 255

    def augment(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Changed pictures, and the warps that keep a mask in step with them."""
        warps = random_warps(len(images), self.settings.augmentation)
        changed = relight(warp(images, warps), self.settings.augmentation)
        return changed.contiguous(memory_format=torch.channels_last), warps

    @torch.no_grad()
    def apply(self, function: Callable[[Tensor], Tensor], frames: pd.DataFrame, exact: bool = False) -> np.ndarray:
        """``function`` of the frames' unchanged crops, a batch at a time; in float32 if ``exact``."""
        count = max(1, _PIXELS_AT_ONCE[self.device.type] // self.size**2)
        with self.autocast(not exact):
            batches = (self.images(frames.iloc[start : start + count]) for start in range(0, len(frames), count))
            return np.concatenate([function(images).float().cpu().numpy() for images in batches])

    def weights_file(self, trained: Trained) -> Path:
        return self.folder / f"{trained.key}.safetensors"

    def load(self, network: Network, trained: Trained, prefix: str = "") -> Network:
        """Give the network those of the trained weights whose names have the prefix, ready to evaluate."""
        network.load_state_dict(under_prefix(prefix, load_tensors(self.weights_file(trained))[0]))
        return self.place(network).eval()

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
        shared = (self.seed, self.settings.augmentation, self.settings.weight_decay, self.bfloat16)
        inputs = (table_fingerprint(frames), [parent.key for parent in parents])
        key = fingerprint(recipe, outputs, schedule, shared, inputs, source_fingerprint(Path(__file__).parent))
        result, checkpoint = (self.folder / f"{key}{kind}.safetensors" for kind in ("", ".unfinished"))
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / f".{key}.lock"):
            if result.exists():
                console.print(f"  {title}: already trained")
                return Trained(**load_tensors(result)[1])
            torch.manual_seed(self.seed)
            loop = Loop(title, build(), schedule, checkpoint)
            loop.run(self.seed, self.settings.checkpoint_seconds)
            people = set(frames["person"]).union(*(parent.people_seen for parent in parents))
            trained = Trained(key, outputs, sorted(people), loop.progress.curve, loop.progress.kept_epoch)
            save_tensors(result, loop.kept, asdict(trained))
            checkpoint.unlink(missing_ok=True)
        return trained
