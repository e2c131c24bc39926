"""The network that kosumi plays with. `src/network/forward.rs` computes the same in integers."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from layers import PointConvolution, ReluConvolution, ReluPool
from positions import STUDENT_PLANES, unpack

HIDDEN = 64
# Every block whose number leaves 1 when divided by this sees the whole board.
POOL_EVERY = 2


class Output(NamedTuple):
    """For the player to move, whose win has the logit `(margin + komi) * sharpness + lean`."""

    policy_logits: Tensor
    ownership_logits: Tensor
    margin: Tensor
    sharpness: Tensor
    lean: Tensor


def convolution(inputs: int, outputs: int, width: int, gain: float = 1.0) -> nn.Conv2d:
    layer = (ReluConvolution if width == 3 else PointConvolution)(inputs, outputs)
    nn.init.kaiming_normal_(layer.weight)
    layer.weight.data = (layer.weight.data * gain).contiguous(memory_format=torch.channels_last)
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

    def forward(self, trunk: Tensor) -> Tensor:
        shift = self.from_pool(ReluPool.apply(trunk)) if self.from_pool else None
        result: Tensor = self.second(self.first(trunk, shift), skip=trunk)
        return result


class Student(nn.Module):
    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.shape = (blocks, channels)
        self.stem = convolution(STUDENT_PLANES, channels, 3)
        self.blocks = nn.Sequential(*(Block(channels, n % POOL_EVERY == 1) for n in range(blocks)))
        self.head = convolution(channels, channels, 1)
        self.per_point = convolution(channels, 2, 1, gain=0.1)
        self.hidden = nn.Linear(3 * channels, HIDDEN)
        self.overall = nn.Linear(HIDDEN, 4)

    def forward(self, points: Tensor) -> Output:
        side = points.shape[-1]
        planes = unpack(points, torch.arange(STUDENT_PLANES, dtype=points.dtype)).float()
        features = self.head(self.blocks(self.stem(planes)).relu()).relu()
        policy, ownership = self.per_point(features).permute(0, 2, 3, 1).flatten(1, 2).unbind(2)
        pooled = ReluPool.apply(features)
        by_size = pooled[:, : self.shape[1]] * ((side - 9) / 10)
        hidden = self.hidden(torch.cat([pooled, by_size], 1)).relu()
        passing, correction, certainty, lean = self.overall(hidden).unbind(1)
        return Output(
            policy_logits=torch.cat([policy, passing[:, None]], 1),
            ownership_logits=ownership,
            margin=ownership.tanh().sum(1) + correction * side,
            sharpness=certainty.clamp(-4, 4).exp() * (3 / side),
            lean=lean,
        )


def load_student(path: Path) -> Student:
    checkpoint = torch.load(path, weights_only=True)
    student = Student(*checkpoint["shape"])
    student.load_state_dict(checkpoint["weights"])
    return student
