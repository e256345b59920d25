"""The baseline, as research code is usually written.

Our networks, losses and batch size, but JPEG files decoded and augmented one by one in a DataLoader with a worker a
core, float32, eager, torch's default layout, and frozen networks run at every step. Each training is a generator that
yields after every step.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset, RandomSampler

from au_pipeline.parallel import usable_cores
from au_pipeline.training.settings import Augmentation, Schedule, TrainerSettings
from au_pipeline.training.stepping import rate_factor


class Change:
    """One sample's augmentation."""

    def __init__(self, settings: Augmentation, size: int) -> None:
        angle, zoom, x, y, side, light, offset, *tint = (torch.rand(10) * 2 - 1).tolist()
        middle = (size - 1) / 2
        self.matrix = cv2.getRotationMatrix2D((middle, middle), angle * settings.degrees, 1 + zoom * settings.zoom)
        self.matrix[:, 2] += size * settings.shift * np.array([x, y])
        if settings.mirror and side < 0:
            self.matrix[0] = [0, 0, size - 1] - self.matrix[0]
        self.gain = (1 + light * settings.light) * (1 + settings.colour * torch.tensor(tint).view(3, 1, 1))
        self.offset = offset * settings.light / 4

    def of(self, picture: np.ndarray) -> Tensor:
        moved = cv2.warpAffine(picture, self.matrix, picture.shape[:2], borderMode=cv2.BORDER_REPLICATE)
        return (to_tensor(moved) * self.gain + self.offset).clamp(0, 1)


def decode(file: str) -> np.ndarray:
    return cv2.imread(file, cv2.IMREAD_COLOR_RGB)


def to_tensor(picture: np.ndarray) -> Tensor:
    return torch.from_numpy(picture).permute(2, 0, 1).contiguous() / 255


@dataclass
class _Samples(Dataset):
    count: int
    sample: Callable[[int], tuple]

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, row: int) -> tuple:
        return self.sample(row)


@dataclass(frozen=True)
class Plain:
    settings: TrainerSettings
    size: int
    device: torch.device

    def change(self) -> Change:
        return Change(self.settings.augmentation, self.size)

    def batches(self, sample: Callable[[int], tuple], count: int, batch_size: int, steps: int) -> Iterator[list[Any]]:
        samples = _Samples(count, sample)
        loader = DataLoader(
            samples,
            batch_size,
            sampler=RandomSampler(samples, num_samples=steps * batch_size),
            num_workers=usable_cores(),
            pin_memory=self.device.type == "cuda",
            multiprocessing_context="fork",
        )
        return ([part.to(self.device, non_blocking=True) for part in batch] for batch in loader)

    def adamw(self, weights: Any, schedule: Schedule, steps: int) -> Callable[[Tensor], None]:
        optimiser = torch.optim.AdamW(weights, schedule.learning_rate, weight_decay=self.settings.weight_decay)
        return descent(optimiser, steps)

    def fit(
        self, network: nn.Module, schedule: Schedule, count: int, sample: Callable, loss: Callable, groups: Any = None
    ) -> Iterator[None]:
        network.to(self.device).train()
        steps = total_steps(schedule, count)
        descend = self.adamw(groups or network.parameters(), schedule, steps)
        for batch in self.batches(sample, count, schedule.batch_size, steps):
            descend(loss(*batch))
            yield


def total_steps(schedule: Schedule, count: int) -> int:
    return schedule.epochs * schedule.epoch_steps(count)


def descent(optimiser: torch.optim.Optimizer, steps: int) -> Callable[[Tensor], None]:
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: rate_factor(step, steps))

    def descend(loss: Tensor) -> None:
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        rates.step()

    return descend
