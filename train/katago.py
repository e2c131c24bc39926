"""A KataGo network, convolutional or transformer, to label positions on a GPU."""

import zlib
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from katago_file import ModelFile
from katago_transformer import AttentionBlock, FeedForwardBlock, RmsActivation
from layers import Boards, unpack

# The 22 that it reads, and zeros up to a count that tensor cores like.
PLANES = 24
# Of the lead, in files that do not state it.
POINTS_PER_UNIT = 20.0


class Judgement(NamedTuple):
    """For the player to move."""

    policy_logits: Tensor
    win_rate: Tensor
    lead: Tensor
    ownership: Tensor


class Activation(nn.Module):
    """A batch norm, as a scale and a shift, and then a function. It is zero off the board."""

    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        [channels], epsilon = file.sizes(1), float(file.word())
        has_scale, has_shift = file.counts(2)
        mean, variance = file.numbers(channels), file.numbers(channels)
        scale = file.numbers(channels) if has_scale else torch.ones(channels)
        shift = file.numbers(channels) if has_shift else torch.zeros(channels)
        scale = scale / (variance + epsilon).sqrt()
        self.scale, self.shift = nn.Buffer(scale), nn.Buffer(shift - mean * scale)
        self.function = file.function()

    def forward(self, x: Tensor, boards: Boards) -> Tensor:
        return self.function(x * self.scale + self.shift) * boards.mask


class Convolution(nn.Module):
    """Its tensors have channels last."""

    def __init__(self, filters: Tensor) -> None:
        super().__init__()
        self.filters = nn.Buffer(filters.contiguous(memory_format=torch.channels_last))

    def forward(self, x: Tensor) -> Tensor:
        padding = self.filters.shape[-1] // 2
        y = functional.conv2d(x.permute(0, 3, 1, 2), self.filters, padding=padding)
        return y.permute(0, 2, 3, 1)


def pool(active: Tensor, boards: Boards, for_value: bool = False) -> Tensor:
    mean, size = boards.mean(active), (boards.side[:, None] - 14) / 10
    if for_value:
        third = mean * (size * size - 0.1)
    else:
        # Mish and SiLU go below zero, though never to -1.
        third = active.masked_fill(~boards.mask, -1).amax((1, 2))
    return torch.cat([mean, mean * size, third], 1).to(active.dtype)


class Branch(nn.Module):
    """A convolution and its activation. Further channels may be pooled into a bias between them."""

    def __init__(self, file: ModelFile, is_pooled: bool) -> None:
        super().__init__()
        filters, self.is_pooled = file.filters(), is_pooled
        self.channels = len(filters)
        if is_pooled:
            filters = torch.cat([filters, file.filters()])
            self.to_pool, self.from_pool = Activation(file), file.dense()
        self.convolution, self.activation = Convolution(filters), Activation(file)

    def forward(self, x: Tensor, boards: Boards) -> tuple[Tensor, Tensor | None]:
        x, pooled = self.convolution(x), None
        if self.is_pooled:
            pooled = pool(self.to_pool(x[..., self.channels :], boards), boards)
            x = x[..., : self.channels] + self.from_pool(pooled)[:, None, None]
        return self.activation(x, boards), pooled


class ResidualBlock(nn.Module):
    def __init__(self, file: ModelFile, is_pooled: bool) -> None:
        super().__init__()
        file.word()
        self.entry, self.first = Activation(file), Branch(file, is_pooled)
        self.second = Convolution(file.filters())

    def forward(self, trunk: Tensor, boards: Boards) -> Tensor:
        return trunk + self.second(self.first(self.entry(trunk, boards), boards)[0])


class BottleneckBlock(nn.Module):
    """Blocks of its own, on fewer channels than the trunk has."""

    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        [count] = file.sizes(1)
        self.entry, self.narrow = Activation(file), Convolution(file.filters())
        self.blocks = nn.ModuleList(read_block(file) for _ in range(count))
        self.exit, self.widen = Activation(file), Convolution(file.filters())

    def forward(self, trunk: Tensor, boards: Boards) -> Tensor:
        x = self.narrow(self.entry(trunk, boards))
        for block in self.blocks:
            x = block(x, boards)
        return trunk + self.widen(self.exit(x, boards))


def read_block(file: ModelFile) -> nn.Module:
    match kind := file.word():
        case "ordinary_block" | "gpool_block":
            return ResidualBlock(file, is_pooled=kind == "gpool_block")
        case "nested_bottleneck_block":
            return BottleneckBlock(file)
        case "transformer_attention_block":
            return AttentionBlock(file)
        case "transformer_ffn_block":
            return FeedForwardBlock(file)
    raise ValueError(f"it has a block of the kind {kind}")


class PolicyHead(nn.Module):
    """Its first channel only. The others are an optimistic policy and the moves' values."""

    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        file.sizes(4 if file.version >= 17 else 0)
        self.branch = Branch(file, is_pooled=True)
        self.stones = nn.Buffer(file.filters()[0].flatten())
        has_hidden = file.version >= 15
        self.pass_hidden = file.dense(has_bias=True) if has_hidden else nn.Identity()
        self.pass_function = file.function() if has_hidden else torch.positive
        self.passing = file.dense()

    def forward(self, trunk: Tensor, boards: Boards) -> Tensor:
        x, pooled = self.branch(trunk, boards)
        passing = self.passing(self.pass_function(self.pass_hidden(pooled)))[:, :1]
        return torch.cat([(x.float() * self.stones).sum(3).flatten(1), passing.float()], 1)


class ValueHead(nn.Module):
    def __init__(self, file: ModelFile, points_per_unit: float) -> None:
        super().__init__()
        file.sizes(3 if file.version >= 17 else 0)
        self.branch, self.hidden = Branch(file, is_pooled=False), file.dense(has_bias=True)
        self.function, self.points_per_unit = file.function(), points_per_unit
        self.outcome, self.score = file.dense(has_bias=True), file.dense(has_bias=True)
        self.ownership = nn.Buffer(file.filters().flatten())

    def forward(self, trunk: Tensor, boards: Boards) -> tuple[Tensor, Tensor, Tensor]:
        """The win rate, the lead and the ownership."""
        x, _ = self.branch(trunk, boards)
        hidden = self.function(self.hidden(pool(x, boards, for_value=True)))
        # The questions have simple ko, under which a long cycle leaves a game with no result.
        win, _, no_result = self.outcome(hidden).float().softmax(1).unbind(1)
        return (
            win + no_result / 2,
            self.score(hidden)[:, 2].float() * self.points_per_unit * (1 - no_result),
            (x.float() * self.ownership).sum(3).flatten(1).tanh(),
        )


class Teacher(nn.Module):
    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        points_per_unit = POINTS_PER_UNIT
        if file.version >= 13:
            points_per_unit = [float(file.word()) for _ in range(7)][3]
        if file.version >= 15 and file.counts(8)[0]:
            raise ValueError("it is KataGo's human-style network")
        count = file.sizes(6)[0]
        ends_in_rms_norm = file.version >= 15 and file.counts(6)[0]
        stem = file.filters()
        self.stem = Convolution(functional.pad(stem, (0, 0, 0, 0, 0, PLANES - stem.shape[1])))
        self.from_globals = file.dense()
        self.blocks = nn.ModuleList(read_block(file) for _ in range(count))
        self.tip = RmsActivation(file) if ends_in_rms_norm else Activation(file)
        self.policy, self.value = PolicyHead(file), ValueHead(file, points_per_unit)

    @classmethod
    def read(cls, path: Path) -> "Teacher":
        try:
            return cls(ModelFile(path)).requires_grad_(False)
        except (ValueError, EOFError, zlib.error) as error:
            raise ValueError(f"{path} cannot be read as a KataGo network: {error}") from error

    def forward(self, points: Tensor, facts: Tensor) -> Judgement:
        """`points` has a word of planes for each board, row and column."""
        boards, kind = Boards.of(points), self.from_globals.weight.dtype
        x = self.stem(unpack(points, PLANES).to(kind))
        x = x + self.from_globals(facts.to(kind))[:, None, None]
        for block in self.blocks:
            x = block(x, boards)
        x = self.tip(x, boards)
        return Judgement(self.policy(x, boards), *self.value(x, boards))
