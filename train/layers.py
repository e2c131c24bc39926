"""What the student's and the teacher's layers share. Tensors have channels last."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional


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


def convolve(layer: nn.Conv2d, active: Tensor) -> Tensor:
    y: Tensor = layer(active.permute(0, 3, 1, 2))
    return y.permute(0, 2, 3, 1)


def mean_and_max(active: Tensor, boards: Boards) -> Tensor:
    return torch.cat([boards.mean(active), active.amax((1, 2)).float()], 1)


def pointwise(layer: nn.Conv2d, x: Tensor) -> Tensor:
    """A ReLU and a 1x1 convolution."""
    return functional.linear(x.relu(), layer.weight.flatten(1), layer.bias)
