"""Runs a KataGo network of the g170 generation (model version 8) on batches of positions."""

import gzip
import io
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from layers import PointConvolution, ReluConvolution
from positions import PLANES, unpack
from winograd import CHANNEL_GROUP

# KataGo's spatial inputs in its order. `None` is one that only Japanese rules use.
INPUTS = [
    "board", "own", "enemy", "one liberty", "two liberties", "three liberties", "ko", None, None,
    "last move", "2 moves ago", "3 moves ago", "4 moves ago", "5 moves ago",
    "laddered", "laddered 1 move ago", "laddered 2 moves ago", "ladder starts",
    "own area", "enemy area", None, None,
]  # fmt: skip
UNUSED_BIT = 30
GLOBAL_INPUTS, KOMI_INPUT, PARITY_INPUT = 19, 5, 18
POINTS_PER_UNIT = 20.0


@dataclass
class Judgement:
    """For the player to move. `margin` is before komi."""

    policy_logits: Tensor
    win_rate: Tensor
    margin: Tensor
    ownership: Tensor


def parity_shift(komi: Tensor, area: int) -> Tensor:
    """What to add to a komi to make it smooth: by area, results come two points apart."""
    above_draw = (komi - area % 2) % 2
    return ((above_draw - 0.5) % 2 - 1).abs() - 0.5


class Affine(nn.Module):
    """A scale and a shift for each channel, and then a ReLU."""

    def __init__(self, scale: Tensor, shift: Tensor) -> None:
        super().__init__()
        self.scale = nn.Parameter(scale[:, None, None])
        self.shift = nn.Parameter(shift[:, None, None])

    def forward(self, x: Tensor) -> Tensor:
        return torch.addcmul(self.shift, x, self.scale).relu_()


class ModelFile:
    """Reads the words and the blocks of numbers in a `.bin.gz` model, in their order."""

    def __init__(self, path: Path) -> None:
        self.stream = io.BytesIO(gzip.decompress(path.read_bytes()))

    def words(self, count: int) -> list[str]:
        found: list[str] = []
        while len(found) < count:
            line = self.stream.readline()
            if not line:
                raise ValueError("the teacher's file is cut off")
            found += line.decode().split()
        return found

    def numbers(self, *shape: int) -> Tensor:
        if self.stream.read(5) != b"@BIN@":
            raise ValueError("the teacher is not a binary KataGo model")
        data = self.stream.read(4 * math.prod(shape))
        self.stream.readline()
        return torch.from_numpy(np.frombuffer(data, "<f4").copy()).reshape(shape)

    def convolution(self) -> nn.Conv2d:
        height, width, inputs, outputs = map(int, self.words(7)[1:5])
        # The inputs of a 3x3 one are never negative, so its ReLU changes nothing.
        fast: dict[int, type[nn.Conv2d]] = {1: PointConvolution, 3: ReluConvolution}
        if height in fast and (height == 1 or inputs % CHANNEL_GROUP == 0):
            layer = fast[height](inputs, outputs, bias=False)
        else:
            layer = nn.Conv2d(inputs, outputs, height, padding=height // 2, bias=False)
        layer.weight.data = self.numbers(height, width, inputs, outputs).permute(3, 2, 0, 1)
        return layer

    def dense(self, has_bias: bool = False) -> nn.Linear:
        inputs, outputs = map(int, self.words(3)[1:])
        layer = nn.Linear(inputs, outputs, bias=has_bias)
        layer.weight.data = self.numbers(inputs, outputs).T.contiguous()
        if has_bias:
            layer.bias.data = self.numbers(int(self.words(2)[1]))
        return layer

    def activation(self) -> Affine:
        _, count, epsilon, has_scale, has_shift = self.words(5)
        channels = int(count)
        mean, variance = self.numbers(channels), self.numbers(channels)
        scale = self.numbers(channels) if has_scale == "1" else torch.ones(channels)
        shift = self.numbers(channels) if has_shift == "1" else torch.zeros(channels)
        self.words(1)
        scale = scale / (variance + float(epsilon)).sqrt()
        return Affine(scale, shift - mean * scale)


def pool(x: Tensor, for_value: bool = False) -> Tensor:
    mean, width = x.mean((2, 3)), (x.shape[-1] - 14) / 10
    third = mean * (width * width - 0.1) if for_value else x.amax((2, 3))
    return torch.cat([mean, mean * width, third], 1)


class Block(nn.Module):
    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        self.is_pooled = file.words(2)[0] == "gpool_block"
        self.entry, self.first = file.activation(), file.convolution()
        if self.is_pooled:
            self.to_pool = nn.Sequential(file.convolution(), file.activation())
            self.from_pool = file.dense()
        self.middle, self.second = file.activation(), file.convolution()

    def forward(self, trunk: Tensor) -> Tensor:
        x = self.entry(trunk)
        shift = self.from_pool(pool(self.to_pool(x))) if self.is_pooled else None
        result: Tensor = self.second(self.middle(self.first(x, shift)), skip=trunk)
        return result


class Teacher(nn.Module):
    """Judges positions under the home game's rules, which are all zeros among its inputs."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        file = ModelFile(path)
        header = file.words(11)
        if header[1] != "8":
            raise ValueError(f"{path} has model version {header[1]}, and only 8 can be read")
        self.stem, self.from_globals = file.convolution(), file.dense()
        blocks = [Block(file) for _ in range(int(header[5]))]
        self.trunk = nn.Sequential(*blocks, file.activation())
        file.words(1)
        self.to_policy = file.convolution()
        self.to_policy_pool = nn.Sequential(file.convolution(), file.activation())
        self.from_policy_pool = file.dense()
        self.policy = nn.Sequential(file.activation(), file.convolution())
        self.passing = file.dense()
        file.words(1)
        self.to_value = nn.Sequential(file.convolution(), file.activation())
        self.hidden = file.dense(has_bias=True)
        file.words(1)
        self.outcome, self.score = file.dense(has_bias=True), file.dense(has_bias=True)
        self.ownership = file.convolution()
        self.bits = torch.tensor([PLANES.index(name) if name else UNUSED_BIT for name in INPUTS])
        for weight in self.parameters():
            if weight.dim() == 4:
                weight.data = weight.data.contiguous(memory_format=torch.channels_last)

    @torch.inference_mode()
    def judge(self, points: Tensor, komi: Tensor) -> Judgement:
        facts = torch.zeros(len(points), GLOBAL_INPUTS)
        facts[:, KOMI_INPUT] = komi / POINTS_PER_UNIT
        facts[:, PARITY_INPUT] = parity_shift(komi, points.shape[-1] ** 2)
        x = self.stem(unpack(points, self.bits.int()).float())
        x += self.from_globals(facts)[:, :, None, None]
        x = self.trunk(x)
        pooled = pool(self.to_policy_pool(x))
        stones = self.policy(self.to_policy(x) + self.from_policy_pool(pooled)[:, :, None, None])
        value = self.to_value(x)
        hidden = self.hidden(pool(value, for_value=True)).relu()
        win, _, no_result = self.outcome(hidden).softmax(1).unbind(1)
        return Judgement(
            policy_logits=torch.cat([stones.flatten(1), self.passing(pooled)], 1),
            win_rate=win + no_result / 2,
            margin=self.score(hidden)[:, 2] * POINTS_PER_UNIT - komi,
            ownership=self.ownership(value).flatten(1).tanh(),
        )
