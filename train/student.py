"""The network that kosumi plays with. `src/network/` computes the same."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from layers import Boards, convolve, mean_and_max, pointwise, unpack

PLANES = 16
HIDDEN = 64
# The outputs at each point, and of the whole board. `Output` names them.
PER_POINT, OVERALL = 3, 5
IMITATOR_BLOCKS, IMITATOR_CHANNELS = 2, 64
STONES_PER_UNIT = 15
SOFT_TEMPERATURE = 3.0


class Output(NamedTuple):
    """For the player to move, whose win has the logit `(margin + komi) * sharpness + lean`."""

    policy_logits: Tensor
    ownership_logits: Tensor
    margin: Tensor
    sharpness: Tensor
    lean: Tensor
    # The logarithm of how far the margin is expected to be from the teacher's, in sides.
    log_error: Tensor
    # These two only help training: a flatter policy with no pass, and the last block's output.
    soft_logits: Tensor
    trunk: Tensor


def convolution(inputs: int, outputs: int, width: int, gain: float = 1.0) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, outputs, width, padding=width // 2)
    nn.init.kaiming_normal_(layer.weight)
    layer.weight.data *= gain
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer


class Block(nn.Module):
    """Starts as the identity, which lets the network train with no normalising layers."""

    def __init__(self, channels: int, is_pooled: bool) -> None:
        super().__init__()
        self.first = convolution(channels, channels, 3)
        self.from_pool = nn.Linear(2 * channels, channels, bias=False) if is_pooled else None
        self.second = convolution(channels, channels, 3, gain=0.0)

    def forward(self, trunk: Tensor, boards: Boards) -> Tensor:
        active = boards.relu(trunk)
        middle = convolve(self.first, active)
        if self.from_pool:
            middle = middle + self.from_pool(mean_and_max(active, boards))[:, None, None]
        return trunk + convolve(self.second, boards.relu(middle))


class Imitator(nn.Module):
    """Predicts a person's move from their rank, the planes and the student's trunk."""

    def __init__(self, trunk_channels: int) -> None:
        super().__init__()
        channels = IMITATOR_CHANNELS
        self.stem = convolution(PLANES, channels, 3)
        self.from_rank = nn.Linear(2, channels, bias=False)
        self.from_trunk = convolution(trunk_channels, channels, 1, gain=0.3)
        self.blocks = nn.ModuleList(Block(channels, n % 2 == 1) for n in range(IMITATOR_BLOCKS))
        self.policy = convolution(channels, 1, 1, gain=0.1)

    def forward(self, points: Tensor, trunk: Tensor, rank: Tensor) -> tuple[Tensor, Tensor]:
        """Each point's logit, and its own last layer. `rank` is in stones above 1 dan."""
        boards, rank = Boards.of(points), rank / STONES_PER_UNIT
        x = convolve(self.stem, unpack(points, PLANES))
        x = x + self.from_rank(torch.stack([rank, rank * rank], 1))[:, None, None]
        x = x + pointwise(self.from_trunk, trunk.detach())
        for block in self.blocks:
            x = block(x, boards)
        return pointwise(self.policy, x).flatten(1).float(), x


class Student(nn.Module):
    def __init__(self, blocks: int, channels: int, imitates: bool = False) -> None:
        super().__init__()
        self.channels = channels
        self.stem = convolution(PLANES, channels, 3)
        self.blocks = nn.ModuleList(Block(channels, n % 2 == 1) for n in range(blocks))
        self.head = convolution(channels, channels, 1)
        self.per_point = convolution(channels, PER_POINT, 1, gain=0.1)
        self.hidden = nn.Linear(3 * channels, HIDDEN)
        self.overall = nn.Linear(HIDDEN, OVERALL)
        self.imitator = Imitator(channels) if imitates else None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.blocks), self.channels

    def deepen(self) -> None:
        """Adds two blocks in the middle, which change no output until they are trained."""
        middle = len(self.blocks) // 4 * 2
        for is_pooled in (True, False):
            self.blocks.insert(middle, Block(self.channels, is_pooled))

    def trunk(self, points: Tensor) -> Tensor:
        boards, trunk = Boards.of(points), convolve(self.stem, unpack(points, PLANES))
        for block in self.blocks:
            trunk = block(trunk, boards)
        return trunk

    def forward(self, points: Tensor) -> Output:
        """`points` has a word of planes for each board, row and column."""
        boards, trunk = Boards.of(points), self.trunk(points)
        side = boards.side
        features = pointwise(self.head, trunk)
        per_point = pointwise(self.per_point, features).float() * boards.mask
        policy, ownership, soft = per_point.flatten(1, 2).unbind(2)
        pooled = mean_and_max(boards.relu(features), boards)
        by_size = pooled[:, : self.channels] * ((side[:, None] - 9) / 10)
        hidden = self.hidden(torch.cat([pooled, by_size], 1)).relu()
        passing, correction, certainty, lean, log_error = self.overall(hidden).float().unbind(1)
        return Output(
            policy_logits=torch.cat([policy, passing[:, None]], 1),
            ownership_logits=ownership,
            margin=ownership.tanh().sum(1) + correction * side,
            sharpness=certainty.clamp(-4, 4).exp() * (3 / side),
            lean=lean,
            log_error=log_error.clamp(-5, 2),
            soft_logits=soft,
            trunk=trunk,
        )
