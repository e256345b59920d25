"""Faster ways to the same gradients on a CPU, for the layers of EfficientNets and MobileNets."""

from typing import Any

import torch
from timm.models._efficientnet_blocks import SqueezeExcite
from torch import Tensor, nn
from torch.nn import functional as F

_WIDEST_FAST = 3


def speed_up_layers(network: nn.Module) -> None:
    """Change how the network's layers are trained. Their weights and results stay the same."""
    for layer in network.modules():
        if type(layer) is nn.Conv2d and _is_slow_depthwise(layer):
            layer.__class__ = _Depthwise
        elif type(layer) is SqueezeExcite:
            layer.__class__ = _SqueezeExcite
        elif isinstance(layer, nn.SiLU | nn.Hardswish):
            layer.inplace = False  # their gradient needs the input, so working in place only adds a copy


class _SqueezeExcite(SqueezeExcite):
    """The gradient of a mean comes channels-first, and slows every layer that it passes. That of a sum is a view."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return super().forward(x)
        means = x.sum((2, 3), keepdim=True) / x[0, 0].numel()
        return x * self.gate(self.conv_expand(self.act1(self.conv_reduce(means))))


def _is_slow_depthwise(layer: nn.Conv2d) -> bool:
    side, stride = layer.kernel_size[0], layer.stride[0]
    form = (layer.kernel_size, layer.stride, layer.padding, layer.dilation, layer.padding_mode)
    is_plain = side % 2 == 1 and form == ((side, side), (stride, stride), (side // 2, side // 2), (1, 1), "zeros")
    is_depthwise = layer.groups == layer.in_channels == layer.out_channels > 1
    return is_plain and is_depthwise and (side > _WIDEST_FAST or stride > 1)


class _Depthwise(nn.Conv2d):
    """oneDNN has no fast gradient for a kernel wider than 3, nor for the input of a strided one in bfloat16."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return super().forward(input)
        kind = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else input.dtype
        output = _Convolution.apply(input.to(kind), self.weight.to(kind), self.stride[0])
        return output if self.bias is None else output + self.bias.to(kind).view(-1, 1, 1)


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, images: Tensor, kernel: Tensor, stride: int) -> Tensor:
        context.save_for_backward(images, kernel)
        context.stride = stride
        return F.conv2d(images, kernel, None, stride, kernel.shape[-1] // 2, groups=len(kernel))

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        images, kernel = context.saved_tensors
        operands = (slopes, images, kernel, context.stride)
        of_images, of_kernel, _ = context.needs_input_grad
        return _image_slopes(*operands) if of_images else None, _kernel_slopes(*operands) if of_kernel else None, None


def _image_slopes(slopes: Tensor, images: Tensor, kernel: Tensor, stride: int) -> Tensor:
    """A strided convolution is one of stride 1 whose other outputs have no slope."""
    if stride > 1 and slopes.dtype == torch.bfloat16:
        spread = torch.zeros_like(images)
        spread[..., ::stride, ::stride] = slopes
        slopes, stride = spread, 1
    return _torch_slopes(slopes, images, kernel, stride, kernel.shape[-1] // 2, wanted=0)


def _kernel_slopes(slopes: Tensor, images: Tensor, kernel: Tensor, stride: int) -> Tensor:
    """Three of the kernel's columns at a time, each from the pixels that they met."""
    side, padding = kernel.shape[-1], kernel.shape[-1] // 2
    if side <= min(_WIDEST_FAST, *images.shape[-2:]):  # oneDNN's own padding gives garbage on a smaller image
        return _torch_slopes(slopes, images, kernel, stride, padding, wanted=1)
    result = torch.empty_like(kernel)
    for first in [*range(0, side - _WIDEST_FAST, _WIDEST_FAST), side - _WIDEST_FAST]:
        columns = slice(first, first + _WIDEST_FAST)
        met = F.pad(images, (padding - first, columns.stop - 1 - padding, padding, padding))
        result[..., columns] = _torch_slopes(slopes, met, kernel[..., columns], stride, 0, wanted=1)
    return result


def _torch_slopes(slopes: Tensor, images: Tensor, kernel: Tensor, stride: int, padding: int, wanted: int) -> Tensor:
    """Those of the images if ``wanted`` is 0, and of the kernel if it is 1."""
    geometry = ([stride] * 2, [padding] * 2, [1, 1], False, [0, 0], len(kernel))
    mask = [place == wanted for place in range(3)]
    return torch.ops.aten.convolution_backward(slopes, images, kernel, None, *geometry, mask)[wanted]
