"""Positions and their input planes, which come from `kosumi learn positions`."""

import subprocess
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

# The bits of a point. The student reads the first sixteen.
PLANES = [
    "board", "own", "enemy", "one liberty", "two liberties", "three liberties", "ko",
    "last move", "move before", "laddered", "ladder starts", "own territory", "enemy territory",
    "own self-atari", "enemy self-atari", "four liberties",
    "legal",
    "2 moves ago", "3 moves ago", "4 moves ago", "5 moves ago",
    "laddered 1 move ago", "laddered 2 moves ago", "own area", "enemy area",
]  # fmt: skip
STUDENT_PLANES = 16


def unpack(points: torch.Tensor, bits: torch.Tensor) -> torch.Tensor:
    """Turns words of shape (batch, side, side) into one channels-last plane for each bit."""
    return (points.unsqueeze(-1) >> bits & 1).permute(0, 3, 1, 2)


def legal_moves(points: torch.Tensor) -> torch.Tensor:
    """Whether each point, and then a pass, may be played."""
    legal = (points.flatten(1) >> PLANES.index("legal") & 1).bool()
    return torch.cat([legal, legal.new_ones(len(legal), 1)], 1)


class Games:
    """Games side by side, which show their positions and move as they are answered."""

    def __init__(self, kosumi: str, side: int, count: int, seed: int) -> None:
        self.side, self.count = side, count
        flags: Sequence[object] = ["--size", side, "--games", count, "--seed", seed]
        command = [kosumi, "learn", "positions", *map(str, flags)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def positions(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Each game's words of planes, and the komi that its player to move receives."""
        assert self.process.stdout
        wanted = self.count * (self.side**2 + 1) * 4
        data = self.process.stdout.read(wanted)
        if len(data) < wanted:
            raise OSError("kosumi stopped serving positions")
        words: NDArray[np.int32] = np.frombuffer(data, "<i4").reshape(self.count, -1)
        points = torch.from_numpy(words[:, :-1].copy()).reshape(-1, self.side, self.side)
        return points, torch.from_numpy(words[:, -1].copy().view("<f4"))

    def answer(self, policy: torch.Tensor, margin: torch.Tensor) -> None:
        assert self.process.stdin
        numbers = torch.cat([policy, margin[:, None]], 1).numpy().astype("<f4")
        self.process.stdin.write(numbers.tobytes())
        self.process.stdin.flush()

    def close(self) -> None:
        self.process.communicate()
