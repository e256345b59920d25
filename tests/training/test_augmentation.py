import torch
from torch.nn import functional as F

from au_pipeline.training.augmentation import random_warps, relight, warp
from au_pipeline.training.settings import Augmentation


def test_with_only_mirroring_about_half_are_mirrored_and_nothing_else_changes():
    torch.manual_seed(0)
    settings, images = Augmentation(True, 0, 0, 0, 0, 0), torch.rand(200, 3, 8, 8)
    changed = relight(warp(images, random_warps(200, settings)), settings)
    same, mirrored = ((changed - other).abs().amax(dim=(1, 2, 3)) < 1e-5 for other in (images, images.flip(3)))
    assert (same ^ mirrored).all()
    assert 80 < mirrored.sum() < 120


def test_a_smaller_mask_stays_in_step_with_its_picture():
    torch.manual_seed(0)
    ramp = torch.linspace(0, 1, 96)
    images = torch.stack(torch.meshgrid(ramp, ramp, indexing="ij")).expand(16, -1, -1, -1)
    warps = random_warps(16, Augmentation(True, 15, 0.1, 0.05, 0, 0))
    error = F.avg_pool2d(warp(images, warps), 4) - warp(F.avg_pool2d(images, 4), warps)
    assert error[..., 5:-5, 5:-5].abs().max() < 1e-4
