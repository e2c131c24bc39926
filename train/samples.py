"""Labelled positions in memory, drawn in batches under the eight symmetries."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

HELD_OUT = 2048


class Batch(NamedTuple):
    """Model-labelled, for the player to move. An illegal move has a negative policy."""

    points: Tensor
    policy: Tensor
    ownership: Tensor
    values: Tensor

    def take(self, rows: Tensor | slice) -> "Batch":
        return Batch(*(tensor[rows] for tensor in self))


def symmetries(side: int) -> Tensor:
    """For each symmetry, the point that each point comes from, and then the pass."""
    grid = torch.arange(side * side).reshape(side, side)
    turned = [start.rot90(turns).flatten() for start in (grid, grid.T) for turns in range(4)]
    return torch.cat([torch.stack(turned), torch.full((8, 1), side * side)], 1)


class Samples:
    """The positions of one board size. A few whole games of the first chunk are held out."""

    def __init__(self, paths: list[Path]) -> None:
        chunks = [np.load(path) for path in paths]
        joined = (np.concatenate([chunk[name] for chunk in chunks]) for name in Batch._fields)
        self.all = Batch(*map(torch.from_numpy, joined))
        self.side = self.all.points.shape[-1]
        self.symmetries = symmetries(self.side)
        is_held_out = torch.zeros(len(self.all.points), dtype=torch.bool)
        first = len(chunks[0]["points"])
        games = games_side_by_side(self.side)
        is_held_out[:first] = torch.arange(first) % games < max(games // 16, 1)
        self.held_out = self.all.take(is_held_out.nonzero()[:HELD_OUT, 0])
        self.training_rows = (~is_held_out).nonzero()[:, 0]

    def draw(self, count: int) -> Batch:
        batch = self.all.take(self.training_rows[torch.randint(len(self.training_rows), (count,))])
        sources = self.symmetries[torch.randint(8, (count,))]
        return Batch(
            batch.points.flatten(1).gather(1, sources[:, :-1]).reshape(batch.points.shape),
            batch.policy.gather(1, sources),
            batch.ownership.gather(1, sources[:, :-1]),
            batch.values,
        )


def games_side_by_side(side: int) -> int:
    """A chunk has one position of each of this many games, then their next ones, and so on."""
    return 4000 // side**2


def load_samples(folders: list[Path]) -> dict[int, Samples]:
    by_side: dict[int, list[Path]] = {}
    for path in (path for folder in folders for path in sorted(folder.glob("*-*.npz"))):
        by_side.setdefault(int(path.name.split("-")[0]), []).append(path)
    return {side: Samples(paths) for side, paths in sorted(by_side.items())}
