"""A KataGo network of the g170 generation (model version 8), to label positions on a GPU."""

import gzip
import io
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from layers import Boards, unpack

# The 22 that it reads, and zeros up to a count that tensor cores like.
PLANES = 24
POINTS_PER_UNIT = 20.0


class Judgement(NamedTuple):
    """For the player to move."""

    policy_logits: Tensor
    win_rate: Tensor
    lead: Tensor
    ownership: Tensor


class Activation(nn.Module):
    """A scale and a shift for each channel, and then a ReLU. It is zero off the board."""

    def __init__(self, scale: Tensor, shift: Tensor) -> None:
        super().__init__()
        self.scale, self.shift = nn.Buffer(scale), nn.Buffer(shift)

    def forward(self, x: Tensor, boards: Boards) -> Tensor:
        return boards.relu(x * self.scale + self.shift)


class Convolution(nn.Module):
    """Its tensors have channels last."""

    def __init__(self, filters: Tensor) -> None:
        super().__init__()
        self.filters = nn.Buffer(filters.contiguous(memory_format=torch.channels_last))

    def forward(self, x: Tensor) -> Tensor:
        padding = self.filters.shape[-1] // 2
        y = functional.conv2d(x.permute(0, 3, 1, 2), self.filters, padding=padding)
        return y.permute(0, 2, 3, 1)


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

    def filters(self) -> Tensor:
        return self.numbers(*map(int, self.words(7)[1:5])).permute(3, 2, 0, 1)

    def dense(self, has_bias: bool = False) -> nn.Linear:
        inputs, outputs = map(int, self.words(3)[1:])
        layer = nn.Linear(inputs, outputs, bias=has_bias)
        layer.weight.data = self.numbers(inputs, outputs).T.contiguous()
        if has_bias:
            layer.bias.data = self.numbers(int(self.words(2)[1]))
        return layer

    def activation(self) -> Activation:
        _, count, epsilon, has_scale, has_shift = self.words(5)
        channels = int(count)
        mean, variance = self.numbers(channels), self.numbers(channels)
        scale = self.numbers(channels) if has_scale == "1" else torch.ones(channels)
        shift = self.numbers(channels) if has_shift == "1" else torch.zeros(channels)
        self.words(1)
        scale = scale / (variance + float(epsilon)).sqrt()
        return Activation(scale, shift - mean * scale)


def pool(active: Tensor, boards: Boards, for_value: bool = False) -> Tensor:
    mean, size = boards.mean(active), (boards.side[:, None] - 14) / 10
    third = mean * (size * size - 0.1) if for_value else active.amax((1, 2))
    return torch.cat([mean, mean * size, third], 1).to(active.dtype)


class Branch(nn.Module):
    """A convolution and its activation. Further channels may be pooled into a bias between them."""

    def __init__(self, file: ModelFile, is_pooled: bool) -> None:
        super().__init__()
        filters, self.is_pooled = file.filters(), is_pooled
        self.channels = len(filters)
        if is_pooled:
            filters = torch.cat([filters, file.filters()])
            self.to_pool, self.from_pool = file.activation(), file.dense()
        self.convolution, self.activation = Convolution(filters), file.activation()

    def forward(self, x: Tensor, boards: Boards) -> tuple[Tensor, Tensor | None]:
        x, pooled = self.convolution(x), None
        if self.is_pooled:
            pooled = pool(self.to_pool(x[..., self.channels :], boards), boards)
            x = x[..., : self.channels] + self.from_pool(pooled)[:, None, None]
        return self.activation(x, boards), pooled


class Block(nn.Module):
    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        is_pooled = file.words(2)[0] == "gpool_block"
        self.entry, self.first = file.activation(), Branch(file, is_pooled)
        self.second = Convolution(file.filters())

    def forward(self, trunk: Tensor, boards: Boards) -> Tensor:
        return trunk + self.second(self.first(self.entry(trunk, boards), boards)[0])


class Teacher(nn.Module):
    def __init__(self, path: Path) -> None:
        super().__init__()
        file = ModelFile(path)
        header = file.words(11)
        if header[1] != "8":
            raise ValueError(f"{path} has model version {header[1]}, and only 8 can be read")
        stem = file.filters()
        self.stem = Convolution(functional.pad(stem, (0, 0, 0, 0, 0, PLANES - stem.shape[1])))
        self.from_globals = file.dense()
        self.blocks = nn.ModuleList(Block(file) for _ in range(int(header[5])))
        self.tip = file.activation()
        file.words(1)
        self.to_policy, self.policy = Branch(file, True), nn.Buffer(file.filters().flatten())
        self.passing = file.dense()
        file.words(1)
        self.to_value, self.hidden = Branch(file, False), file.dense(has_bias=True)
        file.words(1)
        self.outcome, self.score = file.dense(has_bias=True), file.dense(has_bias=True)
        self.ownership = nn.Buffer(file.filters().flatten())

    def forward(self, points: Tensor, facts: Tensor) -> Judgement:
        """`points` has a word of planes for each board, row and column."""
        boards, kind = Boards.of(points), self.policy.dtype
        x = self.stem(unpack(points, PLANES).to(kind))
        x = x + self.from_globals(facts.to(kind))[:, None, None]
        for block in self.blocks:
            x = block(x, boards)
        x = self.tip(x, boards)
        policy, pooled = self.to_policy(x, boards)
        stones = (policy.float() * self.policy).sum(3).flatten(1)
        value = self.to_value(x, boards)[0]
        hidden = self.hidden(pool(value, boards, for_value=True)).relu()
        outcome = self.outcome(hidden).float()
        return Judgement(
            policy_logits=torch.cat([stones, self.passing(pooled).float()], 1),
            win_rate=(outcome[:, 0] - outcome[:, 1]).sigmoid(),
            lead=self.score(hidden)[:, 2].float() * POINTS_PER_UNIT,
            ownership=(value.float() * self.ownership).sum(3).flatten(1).tanh(),
        )
