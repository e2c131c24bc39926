"""The student's layers, in plain PyTorch and through `winograd.c`. Tensors have channels last."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, get_num_threads, nn
from torch.nn import functional

import winograd


def unpack(points: Tensor, planes: int) -> Tensor:
    """From a word for each point to a channel for each of its bits."""
    return (points[..., None] >> torch.arange(planes, device=points.device) & 1).float()


class Boards(NamedTuple):
    """Where each board of a batch lies. One may be smaller than the tensor that holds it."""

    mask: Tensor
    area: Tensor
    side: Tensor

    @staticmethod
    def of(points: Tensor) -> "Boards":
        mask = (points[..., None] & 1).bool()
        area = mask.sum((1, 2, 3)).float()
        return Boards(mask, area, area.sqrt())

    def relu(self, x: Tensor) -> Tensor:
        """It is also zero off the board."""
        return (x * self.mask).relu()

    def mean(self, x: Tensor) -> Tensor:
        """Of each channel, which must be zero off the board."""
        return x.float().sum((1, 2)) / self.area[:, None]


def plain_convolution(layer: nn.Conv2d, active: Tensor) -> Tensor:
    y: Tensor = layer(active.permute(0, 3, 1, 2))
    return y.permute(0, 2, 3, 1)


def plain_pool(active: Tensor, boards: Boards) -> Tensor:
    """The mean and then the maximum of each channel."""
    return torch.cat([boards.mean(active), active.amax((1, 2)).float()], 1)


def pointwise(layer: nn.Conv2d, x: Tensor) -> Tensor:
    """A ReLU and a 1x1 convolution."""
    return functional.linear(x.relu(), layer.weight.flatten(1), layer.bias)


def array(x: Tensor) -> winograd.Floats:
    return x.detach().contiguous().numpy()


def filters(weight: Tensor) -> winograd.Floats:
    return array(weight.permute(2, 3, 1, 0))


def weight_gradients(x: winograd.Floats, of_y: winograd.Floats) -> tuple[Tensor, Tensor]:
    """Those of a convolution's weight, and of each board's bias."""
    of_filters, of_bias = winograd.weight_gradients(x, of_y, get_num_threads())
    return torch.from_numpy(of_filters).permute(3, 2, 0, 1), torch.from_numpy(of_bias)


class FastStem(torch.autograd.Function):
    """`plain_convolution` of the input planes, which need no gradient."""

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor) -> Any:
        context.x, biases = array(x), array(bias.expand(len(x), -1))
        y = winograd.convolve(context.x, filters(weight), biases, threads=get_num_threads())
        return torch.from_numpy(y)

    @staticmethod
    def backward(context: Any, of_y: Tensor) -> Any:
        of_weight, of_bias = weight_gradients(context.x, array(of_y))
        return None, of_weight, of_bias.sum(0)


class FastPool(torch.autograd.Function):
    """A ReLU and `plain_pool`."""

    @staticmethod
    def forward(context: Any, x: Tensor) -> Any:
        context.x = array(x)
        pooled, context.places = winograd.pool(context.x)
        return torch.from_numpy(pooled)

    @staticmethod
    def backward(context: Any, of_pooled: Tensor) -> Any:
        of_x = torch.zeros(context.x.shape)
        winograd.add_pool_gradient(context.x, context.places, array(of_pooled), of_x.numpy())
        return of_x


class FastBlock(torch.autograd.Function):
    """A whole residual block, so that no pass over memory only adds two gradients."""

    @staticmethod
    def forward(
        context: Any,
        trunk: Tensor,
        first: Tensor,
        first_bias: Tensor,
        from_pool: Tensor | None,
        second: Tensor,
        second_bias: Tensor,
    ) -> Any:
        x, threads = array(trunk), get_num_threads()
        shift = first_bias.expand(len(x), -1)
        context.pool = None
        if from_pool is not None:
            pooled, places = winograd.pool(x)
            context.pool = from_pool.detach(), torch.from_numpy(pooled), places
            shift = shift + torch.from_numpy(pooled) @ from_pool.T
        context.filters = filters(first), filters(second)
        middle = winograd.convolve(x, context.filters[0], array(shift), threads=threads)
        context.inputs = x, middle
        bias = array(second_bias.expand(len(x), -1))
        y = winograd.convolve(middle, context.filters[1], bias, skip=x, threads=threads)
        return torch.from_numpy(y)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Any:
        (x, middle), (first, second) = context.inputs, context.filters
        context.inputs = None
        of_y, threads = array(gradient), get_num_threads()
        of_second, of_second_bias = weight_gradients(middle, of_y)
        of_middle = winograd.input_gradient(middle, second, of_y, threads=threads)
        of_first, of_shift = weight_gradients(x, of_middle)
        of_x = winograd.input_gradient(x, first, of_middle, skip=of_y, threads=threads)
        of_from_pool = None
        if context.pool:
            from_pool, pooled, places = context.pool
            of_from_pool = of_shift.T @ pooled
            winograd.add_pool_gradient(x, places, array(of_shift @ from_pool), of_x)
        of_weights = of_first, of_shift.sum(0), of_from_pool, of_second, of_second_bias.sum(0)
        return torch.from_numpy(of_x), *of_weights
