"""Random geometry and light, applied to a whole batch on its device."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from au_pipeline.training.settings import Augmentation


def _spread(limit: float, *shape: int) -> Tensor:
    """Uniform in ±limit. Drawn on the CPU, so that a seed gives the same batches on every device."""
    return (torch.rand(shape) * 2 - 1) * limit


def random_warps(count: int, settings: Augmentation) -> Tensor:
    """``(count, 2, 3)`` similarity transforms, some mirrored, for :func:`warp`."""
    angle, zoom = _spread(math.radians(settings.degrees), count), 1 + _spread(settings.zoom, count)
    side = torch.where(torch.rand(count) < 0.5 * settings.mirror, -1.0, 1.0)
    cos, sin = zoom * angle.cos(), zoom * angle.sin()
    x, y = _spread(2 * settings.shift, 2, count)
    return torch.stack([side * cos, -sin, x, side * sin, cos, y], dim=1).view(count, 2, 3)


def warp(images: Tensor, warps: Tensor) -> Tensor:
    """Apply the warps. They do not depend on resolution, so a picture and its smaller mask stay in step."""
    grid = F.affine_grid(warps.to(images.device), list(images.shape), align_corners=False)
    # Clamping repeats the edge, as padding_mode="border" does, and Apple GPUs have no such mode.
    edge = 1 - 1 / images.shape[-1]
    return F.grid_sample(images, grid.clamp(-edge, edge), align_corners=False)


def relight(images: Tensor, settings: Augmentation) -> Tensor:
    """Change the brightness, contrast and tint of RGB pictures in [0, 1]."""
    count = len(images)
    gain = (1 + _spread(settings.light, count, 1, 1, 1)) * (1 + _spread(settings.colour, count, 3, 1, 1))
    offset = _spread(settings.light / 4, count, 1, 1, 1)
    return torch.addcmul(offset.to(images.device), images, gain.to(images.device)).clamp_(0, 1)
