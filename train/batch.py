"""Labelled positions as the student is shown them."""

from typing import NamedTuple

import torch
from torch import Tensor


class Batch(NamedTuple):
    """Model-labelled, for the player to move."""

    points: Tensor
    # Minus infinity for an illegal move.
    policy_logits: Tensor
    ownership: Tensor
    komi: Tensor
    win_rate: Tensor
    margin: Tensor
    # The point that a person played, or -1, and their rank in stones above 1 dan.
    played: Tensor
    rank: Tensor


def symmetries(side: int) -> Tensor:
    """For each symmetry, the point that each point comes from, and then the pass."""
    grid = torch.arange(side * side).reshape(side, side)
    turned = [start.rot90(turns).flatten() for start in (grid, grid.T) for turns in range(4)]
    return torch.cat([torch.stack(turned), torch.full((8, 1), side * side)], 1)
