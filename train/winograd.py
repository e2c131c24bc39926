"""A convolution that trains faster than PyTorch's on small boards in float32.

Winograd's method makes each 3x3 tile of the output with 25 products in place of 81. With the
points outermost in memory, every step of it is one matrix product.
"""

from functools import cache

import torch
from torch import Tensor, nn

LARGEST_SIDE = 13
TILE, TERMS = 3, 5


def powers(count: int) -> Tensor:
    """Evaluates a polynomial of `count` coefficients at four numbers and at infinity."""
    finite = [[number**power for power in range(count)] for number in (0, 1, -1, 0.5)]
    return torch.tensor([*finite, [0] * (count - 1) + [1]])


@cache
@torch.inference_mode(False)
def transforms(side: int) -> tuple[Tensor, Tensor, Tensor]:
    """From a row of the board to its tiles' terms, back again, and from a filter to its terms."""
    tiles = -(-side // TILE)
    spread, gather = (
        torch.zeros(TERMS, tiles, TILE * tiles + 2),
        torch.zeros(side + 2, TERMS, tiles),
    )
    for tile in range(tiles):
        spread[:, tile, TILE * tile : TILE * tile + TERMS] = powers(TERMS).inverse().T
        gather[TILE * tile : TILE * (tile + 1), :, tile] = powers(TILE).T
    filters = torch.kron(powers(TILE), powers(TILE))
    return spread[..., 1 : side + 1].flatten(0, 1).contiguous(), gather[:side].flatten(1), filters


class Convolution(nn.Conv2d):
    """Keeps the board's size. Its window is 1, 3 or 5 points wide."""

    def __init__(self, inputs: int, outputs: int, width: int, bias: bool = True) -> None:
        super().__init__(inputs, outputs, width, padding=width // 2, bias=bias)

    def forward(self, x: Tensor) -> Tensor:
        width, side = self.kernel_size[0], x.shape[-1]
        if x.dtype != torch.float32 or side > LARGEST_SIDE:
            return super().forward(x)
        if width > TILE:
            return super().forward(x).permute(2, 3, 0, 1).contiguous().permute(2, 3, 0, 1)
        x = x.permute(2, 3, 0, 1).contiguous()
        x = self.by_tiles(x) if width == TILE else x @ self.weight.flatten(1).T
        return (x if self.bias is None else x + self.bias).permute(2, 3, 0, 1)

    def by_tiles(self, x: Tensor) -> Tensor:
        side, _, batch, inputs = x.shape
        spread, gather, to_terms = transforms(side)
        rows, tiles = len(spread), len(spread) // TERMS
        filters = to_terms @ self.weight.permute(2, 3, 1, 0).reshape(TILE * TILE, -1)
        filters = filters.view(TERMS, 1, TERMS, inputs, -1).expand(-1, tiles, -1, -1, -1)
        x = spread.expand(rows, -1, -1).bmm((spread @ x.view(side, -1)).view(rows, side, -1))
        x = x.view(rows * TERMS, -1, inputs).bmm(filters.flatten(0, 2))
        x = gather.expand(rows, -1, -1).bmm(x.view(rows, rows, -1))
        return (gather @ x.view(rows, -1)).view(side, side, batch, -1)
