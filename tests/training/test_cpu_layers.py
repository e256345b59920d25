import copy

import pytest
import timm
import torch
from torch import nn

from au_pipeline.training.cpu_layers import speed_up_layers


@pytest.mark.parametrize(("kernel", "stride"), [(3, 2), (5, 1), (5, 2), (7, 1), (7, 3)])
@pytest.mark.parametrize("shape", [(9, 12), (2, 1), (1, 1)])
@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_outputs_and_gradients_are_torchs_own(kernel, stride, shape, bfloat16, tolerance):
    torch.manual_seed(0)
    plain = nn.Conv2d(6, 6, kernel, stride, kernel // 2, groups=6)
    fast, images, results = copy.deepcopy(plain), torch.randn(3, 6, *shape), []
    speed_up_layers(fast)
    assert type(fast) is not nn.Conv2d
    for layer in (plain, fast):
        given = images.clone(memory_format=torch.channels_last).requires_grad_()
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16 and layer is fast):
            output = layer(given).float()
        results.append([output, *torch.autograd.grad(output.sin().sum(), [given, *layer.parameters()])])
    for wanted, found in zip(*results, strict=True):
        assert (found - wanted).norm() < tolerance * wanted.norm()


@pytest.mark.parametrize("change", [{"groups": 1}, {"dilation": 2}, {"padding": 0}, {"padding_mode": "reflect"}])
def test_other_convolutions_are_left_alone(change):
    layer = nn.Conv2d(6, 6, 5, **{"padding": 2, "groups": 6} | change)
    speed_up_layers(layer)
    assert type(layer) is nn.Conv2d


def test_an_efficientnet_keeps_its_gradients():
    torch.manual_seed(0)
    plain = timm.create_model("test_efficientnet")
    fast, images = copy.deepcopy(plain), torch.randn(4, 3, 64, 64)
    speed_up_layers(fast)
    assert {"_Depthwise", "_SqueezeExcite"} < {type(layer).__name__ for layer in fast.modules()}
    wanted, found = (torch.autograd.grad(one(images).sin().sum(), list(one.parameters())) for one in (plain, fast))
    torch.testing.assert_close(found, wanted, atol=1e-3, rtol=1e-3)
