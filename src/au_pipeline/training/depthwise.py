"""Depthwise convolutions whose gradients stay on oneDNN's fast kernels.

On a CPU it has none for the weights of a kernel wider than 3, nor for the input of a strided one in bfloat16. Its
fallbacks are 10 to 100 times as slow, and take half of an EfficientNet's step.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_WIDEST_FAST = 3


def speed_up_depthwise(network: nn.Module) -> None:
    """Change how the network's depthwise layers find their gradients. Their weights and results stay the same."""
    for layer in network.modules():
        if type(layer) is nn.Conv2d and layer.groups == layer.in_channels == layer.out_channels > 1:
            side, stride = layer.kernel_size[0], layer.stride[0]
            form = (layer.kernel_size, layer.stride, layer.padding, layer.dilation, layer.padding_mode)
            is_plain = side % 2 and form == ((side, side), (stride, stride), (side // 2, side // 2), (1, 1), "zeros")
            if is_plain and (side > _WIDEST_FAST or stride > 1):
                layer.__class__ = _Depthwise


class _Depthwise(nn.Conv2d):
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
    if side <= _WIDEST_FAST:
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
