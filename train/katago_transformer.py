"""The layers of KataGo's transformers. Each point is a token, and tensors have channels last."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from katago_file import ModelFile
from layers import Boards

LARGEST_SIDE = 19


def mean_square(x: Tensor) -> Tensor:
    """Of each point's channels, in 32 bits, since the squares overflow 16."""
    return x.float().square().mean(3, keepdim=True)


class RmsNorm(nn.Module):
    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        [channels], self.epsilon = file.sizes(1), float(file.word())
        self.scale = nn.Buffer(file.numbers(channels))

    def forward(self, x: Tensor) -> Tensor:
        return (x * (mean_square(x) + self.epsilon).rsqrt()).to(x.dtype) * self.scale


class RmsActivation(nn.Module):
    """An RMS norm, of each point or of the whole board, and a function. It ends a trunk."""

    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        [channels], self.epsilon = file.sizes(1), float(file.word())
        self.is_spatial, _ = file.counts(2)
        self.scale = nn.Buffer(file.numbers(channels))
        self.shift = nn.Buffer(file.numbers(channels))
        self.function = file.function()

    def forward(self, x: Tensor, boards: Boards) -> Tensor:
        square = mean_square(x)
        if self.is_spatial:
            square = boards.mean(square * boards.mask)[:, None, None]
        normed = (x * (square + self.epsilon).rsqrt()).to(x.dtype)
        return self.function(normed * self.scale + self.shift) * boards.mask


def rope_frequencies(file: ModelFile, is_learned: bool, pairs: int) -> Tensor:
    """For each key head, or one for all, and each pair of channels: radians a column and a row."""
    if is_learned:
        return file.numbers(*file.sizes(3))
    file.word()
    theta, by_row = float(file.word()), pairs // 2
    frequencies = torch.zeros(1, pairs, 2)
    frequencies[0, :by_row, 1] = theta ** (-2 * torch.arange(by_row) / pairs)
    frequencies[0, by_row:, 0] = theta ** (-2 * torch.arange(pairs - by_row) / pairs)
    return frequencies


class Rope(nn.Module):
    """Turns neighbouring pairs of channels by angles that grow with the row and the column."""

    def __init__(self, frequencies: Tensor) -> None:
        super().__init__()
        lines = torch.arange(LARGEST_SIDE)[:, None, None]
        angles = lines * frequencies[..., 0] + lines[:, None] * frequencies[..., 1]
        # By row, column, key head, query head within it, and pair.
        self.cos, self.sin = (nn.Buffer(it[..., None, :]) for it in (angles.cos(), angles.sin()))

    def forward(self, x: Tensor) -> Tensor:
        cos, sin = (table[: x.shape[1], : x.shape[2]] for table in (self.cos, self.sin))
        even, odd = x.unflatten(-1, (-1, 2)).unbind(-1)
        return torch.stack([even * cos - odd * sin, even * sin + odd * cos], -1).flatten(-2)


class AttentionBlock(nn.Module):
    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        heads, key_heads, key_width, _, has_rope, is_learned = file.sizes(6)
        self.key_heads, self.queries_per_key = key_heads, heads // key_heads
        self.norm = RmsNorm(file)
        self.query, self.key, self.value, self.output = (file.dense() for _ in range(4))
        self.rope: nn.Module = nn.Identity()
        if has_rope:
            self.rope = Rope(rope_frequencies(file, bool(is_learned), key_width // 2))

    def forward(self, trunk: Tensor, boards: Boards) -> Tensor:
        x, shared = self.norm(trunk), (self.key_heads, 1, -1)
        query = self.rope(self.query(x).unflatten(3, (self.key_heads, self.queries_per_key, -1)))
        key, value = self.rope(self.key(x).unflatten(3, shared)), self.value(x).unflatten(3, shared)
        query, key, value = (
            part.expand(*query.shape[:-1], -1).flatten(3, 4).flatten(1, 2).transpose(1, 2)
            for part in (query, key, value)
        )
        on_board = boards.mask.flatten(1)[:, None, None]
        mixed = functional.scaled_dot_product_attention(query, key, value, on_board)
        return trunk + self.output(mixed.transpose(1, 2).reshape(*trunk.shape[:3], -1))


class FeedForwardBlock(nn.Module):
    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        if not file.sizes(3)[2]:
            raise ValueError("it has a feed-forward block with no gate")
        self.norm = RmsNorm(file)
        self.up, self.gate, self.down = (file.dense() for _ in range(3))

    def forward(self, trunk: Tensor, boards: Boards) -> Tensor:
        x = self.norm(trunk)
        return trunk + self.down(functional.silu(self.up(x)) * self.gate(x))
