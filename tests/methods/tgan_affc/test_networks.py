from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from au_pipeline.methods.tgan_affc.heads import FilteringHead, LevelAttention, PlainHead
from au_pipeline.methods.tgan_affc.networks import Generator, GreyView, InstanceNorm


def test_one_stage_filters_as_worked_out_by_hand():
    levels = FilteringHead(nn.Identity(), 4, 1, None).levels(torch.tensor([[1.0, 2, 3, 4]]))
    np.testing.assert_allclose(levels.detach()[0], [[1, 2, 3, 4], [0, 0, 0.4472, 1.3416]], atol=1e-4)


def test_affc_without_values_is_ffc_and_without_stages_the_plain_head():
    head, attention, code = nn.Linear(12, 3), LevelAttention(12, 4), torch.randn(5, 12)
    affc, ffc = FilteringHead(head, 12, 3, attention), FilteringHead(head, 12, 3, None)
    torch.testing.assert_close(FilteringHead(head, 12, 0, attention)(code), head(code))
    torch.testing.assert_close(ffc(code), head(ffc.levels(code)).mean(dim=1))
    assert not torch.equal(affc(code), ffc(code))
    nn.init.zeros_(attention.value.weight)
    torch.testing.assert_close(affc(code), ffc(code))


def test_the_levels_weights_come_from_scaled_dot_product_attention():
    attention, levels = LevelAttention(12, 4), torch.randn(5, 4, 12)
    attended = F.scaled_dot_product_attention(attention.query(levels), attention.key(levels), attention.value(levels))
    torch.testing.assert_close(attention(levels), attended.softmax(dim=1))


@pytest.mark.parametrize("pooled", [False, True])
def test_the_quick_instance_norm_is_torchs_with_its_gradient(pooled):
    features = torch.randn(3, 4, 5, 6).contiguous(memory_format=torch.channels_last).requires_grad_()
    ours, torchs = InstanceNorm(pooled)(features), nn.InstanceNorm2d(4)(features)
    torchs = F.max_pool2d(torchs, 3, 2, ceil_mode=True) if pooled else torchs
    slope = torch.randn(torchs.shape)
    torch.testing.assert_close(ours, torchs)
    torch.testing.assert_close(*(torch.autograd.grad(values, features, slope) for values in (ours, torchs)))


def test_the_view_is_the_grey_middle_averaged_over_areas_and_standardised(settings):
    crop = np.random.default_rng(0).random((60, 60, 3), np.float32)
    small = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)[6:54, 6:54], (32, 32), interpolation=cv2.INTER_AREA)
    seen = GreyView(replace(settings.networks, size=32, view=0.8), 60)(torch.from_numpy(crop).permute(2, 0, 1)[None])
    np.testing.assert_allclose(seen[0, 0], (0.5 + 0.2 * (small - small.mean()) / small.std()).clip(0, 1), atol=3e-3)


def test_the_paper_preset_has_the_papers_sizes(parameters):
    networks = parameters(preset="paper")["tgan_affc"].networks
    generator, picture = Generator(networks), torch.rand(1, 1, 128, 128)
    with torch.no_grad():
        assert generator.expression_encoder(picture).shape == (1, 128, 8, 8)
        assert generator(picture, picture).shape == picture.shape
    assert generator.embedding.mix.weight.shape == (128, 512, 3, 3)
    linear = [tuple(layer.weight.shape) for layer in PlainHead(networks, 7) if isinstance(layer, nn.Linear)]
    assert linear == [(1024, 8192), (1024, 1024), (7, 1024)]


@pytest.mark.parametrize("change", [{"size": 36}, {"decoder_widths": [8, 8]}, {"encoder_widths": [2, 8, 8]}])
def test_sizes_that_cannot_fit_are_refused(settings, change):
    with pytest.raises(ValueError, match="width"):
        replace(settings.networks, **change)
