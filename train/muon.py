"""The Muon optimiser (Keller Jordan and others, 2024) for a convolution's filters.

PyTorch's own works in bfloat16, which takes a fifth of each step on a processor without it.
"""

from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.95


def orthogonalise(matrices: Tensor) -> Tensor:
    """Brings every singular value of each wide matrix near one, by Newton-Schulz steps."""
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        square = matrices @ matrices.mT
        polynomial = square.baddbmm(square, square, beta=-4.775, alpha=2.0315)
        matrices = matrices.baddbmm(polynomial, matrices, beta=3.4445)
    return matrices


class Muon(torch.optim.Optimizer):
    def __init__(self, filters: list[Tensor], weight_decay: float) -> None:
        super().__init__(filters, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        kept = 1 - group["lr"] * group["weight_decay"]
        trained = [weight for weight in group["params"] if weight.grad is not None]
        for shape in {weight.shape for weight in trained}:
            weights = [weight for weight in trained if weight.shape == shape]
            moves = orthogonalise(
                torch.stack([self.ahead(weight) for weight in weights]).flatten(2)
            )
            for weight, move in zip(weights, moves * group["lr"], strict=True):
                weight.mul_(kept).sub_(move.view(shape))

    def ahead(self, weight: Tensor) -> Tensor:
        """The gradient with Nesterov's momentum."""
        if not self.state[weight]:
            self.state[weight]["mean"] = torch.zeros_like(weight)
        mean = self.state[weight]["mean"]
        assert weight.grad is not None
        return weight.grad.lerp(mean.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
