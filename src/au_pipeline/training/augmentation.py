"""Random geometry and light: drawn on the CPU, and applied to a whole batch on its device."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from au_pipeline.training.batches import Draw
from au_pipeline.training.settings import Augmentation


def _spreads(draw: Draw, each: int, limits: list[float]) -> np.ndarray:
    """For each limit, a row of values that are uniform within it on both sides."""
    return ((draw.uniform(each, len(limits)).reshape(-1, len(limits)) * 2 - 1) * np.array(limits, np.float32)).T


def random_warps(draw: Draw, settings: Augmentation, each: int = 1) -> Tensor:
    """``(samples * each, 2, 3)`` similarity transforms, some mirrored, for :func:`warp`."""
    shift = 2 * settings.shift
    angle, zoom, x, y, side = _spreads(
        draw, each, [np.radians(settings.degrees), settings.zoom, shift, shift, settings.mirror]
    )
    side = np.where(side < 0, np.float32(-1), np.float32(1))
    cos, sin = (1 + zoom) * np.cos(angle), (1 + zoom) * np.sin(angle)
    return torch.from_numpy(np.column_stack([side * cos, -sin, x, side * sin, cos, y])).view(-1, 2, 3)


def random_lights(draw: Draw, settings: Augmentation, each: int = 1) -> Tensor:
    """``(samples * each, 4, 1, 1)``: a gain for each colour and an offset, for :func:`relight`."""
    offset, gain, *tints = _spreads(draw, each, [settings.light / 4, settings.light, *[settings.colour] * 3])
    return torch.from_numpy(np.column_stack([*((1 + gain) * (1 + tint) for tint in tints), offset]))[..., None, None]


def as_images(crops: Tensor) -> Tensor:
    """From stored ``(B, size, size, 3)`` bytes to ``(B, 3, size, size)`` in [0, 1]."""
    return crops.permute(0, 3, 1, 2) / 255


def to_grey(images: Tensor) -> Tensor:
    """``(B, 3, h, w)`` to ``(B, 1, h, w)``."""
    return 0.299 * images[:, :1] + 0.587 * images[:, 1:2] + 0.114 * images[:, 2:]


def warp(images: Tensor, warps: Tensor) -> Tensor:
    """Apply the warps. They do not depend on resolution, so a picture and its smaller mask stay in step."""
    grid = F.affine_grid(warps, list(images.shape), align_corners=False)
    # Clamping repeats the edge, as padding_mode="border" does, and Apple GPUs have no such mode.
    edge = 1 - 1 / images.shape[-1]
    return F.grid_sample(images, grid.clamp(-edge, edge), align_corners=False)


def relight(images: Tensor, lights: Tensor) -> Tensor:
    """Change the brightness, contrast and tint of RGB pictures in [0, 1]."""
    return torch.addcmul(lights[:, 3:], images, lights[:, :3]).clamp_(0, 1)


class Pictures(NamedTuple):
    """Crops as they are stored, with the changes that were drawn for them."""

    crops: Tensor
    warps: Tensor
    lights: Tensor

    def augmented(self) -> Tensor:
        changed = relight(warp(as_images(self.crops), self.warps), self.lights)
        return changed.contiguous(memory_format=torch.channels_last)


def with_changes(crops: np.ndarray, draw: Draw, settings: Augmentation) -> Pictures:
    return Pictures(torch.from_numpy(crops), random_warps(draw, settings), random_lights(draw, settings))
