"""The words and numbers of a KataGo model file, and the simple layers that they make."""

import gzip
import io
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

VERSIONS = range(8, 18)
GZIP_MAGIC = b"\x1f\x8b"

Function = Callable[[Tensor], Tensor]
FUNCTIONS: dict[str, Function] = {
    "ACTIVATION_IDENTITY": torch.positive,
    "ACTIVATION_RELU": functional.relu,
    "ACTIVATION_MISH": functional.mish,
    "ACTIVATION_SILU": functional.silu,
}


class ModelFile:
    """Reads a `.bin` or `.bin.gz` model in order. Each layer starts with its name."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        self.stream = io.BytesIO(gzip.decompress(data) if data.startswith(GZIP_MAGIC) else data)
        self.line: list[str] = []
        self.version, _, _ = self.sizes(3)
        if self.version not in VERSIONS:
            raise ValueError(f"it has model version {self.version}, and only 8 to 17 can be read")

    def word(self) -> str:
        while not self.line:
            line = self.stream.readline()
            if not line:
                raise ValueError("it is cut off")
            self.line = line.decode().split()
        return self.line.pop(0)

    def counts(self, count: int) -> list[int]:
        return [int(self.word()) for _ in range(count)]

    def sizes(self, count: int) -> list[int]:
        """Those that follow a layer's name."""
        self.word()
        return self.counts(count)

    def numbers(self, *shape: int) -> Tensor:
        if self.stream.read(5) != b"@BIN@":
            raise ValueError("its weights are not binary")
        data = np.frombuffer(self.stream.read(4 * math.prod(shape)), "<f4").reshape(shape)
        self.stream.readline()
        # Many are subnormal, which makes a CPU very slow.
        return torch.from_numpy(np.where(abs(data) < np.finfo(data.dtype).tiny, 0, data))

    def filters(self) -> Tensor:
        return self.numbers(*self.sizes(6)[:4]).permute(3, 2, 0, 1)

    def dense(self, has_bias: bool = False) -> nn.Linear:
        inputs, outputs = self.sizes(2)
        layer = nn.Linear(inputs, outputs, bias=has_bias)
        layer.weight.data = self.numbers(inputs, outputs).T.contiguous()
        if has_bias:
            layer.bias.data = self.numbers(*self.sizes(1))
        return layer

    def function(self) -> Function:
        self.word()
        kind = self.word() if self.version >= 11 else "ACTIVATION_RELU"
        if kind not in FUNCTIONS:
            raise ValueError(f"it has an activation of the kind {kind}")
        return FUNCTIONS[kind]
