import torch
from torch.nn import functional as F

from au_pipeline.training.augmentation import as_images, random_warps, warp, with_changes
from au_pipeline.training.batches import Draw
from au_pipeline.training.settings import Augmentation


def random_crops(count):
    return torch.randint(256, (count, 8, 8, 3), dtype=torch.uint8)


def test_with_only_mirroring_about_half_are_mirrored_and_nothing_else_changes():
    crops = random_crops(200)
    changed = with_changes(crops.numpy(), Draw(0, 0, 200), Augmentation(True, 0, 0, 0, 0, 0)).augmented()
    images = as_images(crops)
    same, mirrored = ((changed - other).abs().amax(dim=(1, 2, 3)) < 1e-5 for other in (images, images.flip(3)))
    assert (same ^ mirrored).all()
    assert 80 < mirrored.sum() < 120


def test_a_share_gets_the_changes_that_it_has_in_the_whole_batch():
    crops, settings = random_crops(7).numpy(), Augmentation(True, 15, 0.1, 0.05, 0.3, 0.1)
    whole = with_changes(crops, Draw(3, 5, 7), settings).augmented()
    torch.testing.assert_close(with_changes(crops[2:5], Draw(3, 5, 7, slice(2, 5)), settings).augmented(), whole[2:5])
    assert not torch.allclose(with_changes(crops, Draw(3, 6, 7), settings).augmented(), whole, atol=0.05)


def test_a_smaller_mask_stays_in_step_with_its_picture():
    ramp = torch.linspace(0, 1, 96)
    images = torch.stack(torch.meshgrid(ramp, ramp, indexing="ij")).expand(16, -1, -1, -1)
    warps = random_warps(Draw(0, 0, 16), Augmentation(True, 15, 0.1, 0.05, 0, 0))
    error = F.avg_pool2d(warp(images, warps), 4) - warp(F.avg_pool2d(images, 4), warps)
    assert error[..., 5:-5, 5:-5].abs().max() < 1e-4
