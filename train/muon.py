"""The Muon optimiser (Keller Jordan and others, 2024) for a convolution's filters.

PyTorch's own works in bfloat16, which takes a fifth of each step on a processor without it.
"""

from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.95


def orthogonalise(matrix: Tensor) -> Tensor:
    """Brings every singular value of a wide matrix near one, by Newton-Schulz steps."""
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        polynomial = square.addmm(square, square, beta=-4.775, alpha=2.0315)
        matrix = matrix.addmm(polynomial, matrix, beta=3.4445)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, filters: list[nn.Parameter], weight_decay: float) -> None:
        super().__init__(filters, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        for weight in group["params"]:
            mean = self.state[weight].setdefault("mean", torch.zeros_like(weight))
            ahead = weight.grad.lerp(mean.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
            weight *= 1 - group["lr"] * group["weight_decay"]
            weight -= group["lr"] * orthogonalise(ahead.flatten(1)).view(weight.shape)
