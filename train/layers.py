"""Layers that are faster than PyTorch's on small boards. Channels are last in memory."""

from typing import Any

import torch
from torch import Tensor, get_num_threads, nn
from torch.nn import functional

import winograd


def to_array(x: Tensor) -> winograd.Floats:
    return x.detach().permute(0, 2, 3, 1).contiguous().numpy()


def to_tensor(x: winograd.Floats) -> Tensor:
    return torch.from_numpy(x).permute(0, 3, 1, 2)


class Winograd(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor, skip: Tensor | None) -> Any:
        filters = weight.detach().permute(2, 3, 1, 0).contiguous().numpy()
        context.arrays = to_array(x), filters
        added = None if skip is None else to_array(skip)
        biases = bias.detach().contiguous().numpy()
        y = winograd.convolve(context.arrays[0], filters, biases, added, threads=get_num_threads())
        return to_tensor(y)

    @staticmethod
    def backward(context: Any, slope: Tensor) -> Any:
        (x, filters), slopes = context.arrays, to_array(slope)
        wants_x, _, _, wants_skip = context.needs_input_grad
        threads = get_num_threads()
        of_filters, of_bias = map(torch.from_numpy, winograd.weight_slopes(x, slopes, threads))
        of_x = to_tensor(winograd.input_slope(x, filters, slopes, threads)) if wants_x else None
        return of_x, of_filters.permute(3, 2, 0, 1), of_bias, slope if wants_skip else None


class ReluConvolution(nn.Conv2d):
    """A ReLU and then a 3x3 convolution. `shift` adds to each board's channels, `skip` to all."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__(inputs, outputs, 3, padding=1, bias=bias)

    @torch.compiler.disable
    def forward(self, x: Tensor, shift: Tensor | None = None, skip: Tensor | None = None) -> Tensor:
        shift = x.new_zeros(len(x), self.out_channels) if shift is None else shift
        bias = shift if self.bias is None else shift + self.bias
        return Winograd.apply(x, self.weight, bias, skip)


class PointConvolution(nn.Conv2d):
    """A 1x1 convolution."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__(inputs, outputs, 1, bias=bias)

    def forward(self, x: Tensor) -> Tensor:
        y = functional.linear(x.permute(0, 2, 3, 1), self.weight.flatten(1), self.bias)
        return y.permute(0, 3, 1, 2)


class ReluPool(torch.autograd.Function):
    """The mean and then the maximum of each channel, after a ReLU."""

    @staticmethod
    def forward(context: Any, x: Tensor) -> Any:
        active = x.relu()
        top, place = functional.max_pool2d(active, x.shape[-1], return_indices=True)
        context.save_for_backward(x, top.flatten(1), place.flatten(1))
        return torch.cat([functional.avg_pool2d(active, x.shape[-1]), top], 1).flatten(1)

    @staticmethod
    def backward(context: Any, slope: Tensor) -> Any:
        x, top, place = context.saved_tensors
        points = x.permute(0, 2, 3, 1).flatten(1, 2)
        of_mean, of_top = slope.chunk(2, 1)
        of_x = torch.ops.aten.threshold_backward(of_mean[:, None] / points.shape[1], points, 0)
        of_x.scatter_add_(1, place[:, None], (of_top * (top > 0))[:, None])
        return of_x.unflatten(1, x.shape[2:]).permute(0, 3, 1, 2)
