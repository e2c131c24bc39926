"""kosumi's network files of versions 2 and 3, which `docs/network.md` describes."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from student import SOFT_TEMPERATURE, Block, Student

MAGIC = b"KOSUMINN"
HEADER = struct.Struct("<8s3I")
CHECKSUM = struct.Struct("<I")
# The outputs at each point that play needs: the policy and the ownership.
PLAYED_OUTPUTS = 2


def layer_weights(layer: nn.Conv2d | nn.Linear, outputs: int | None = None) -> Iterator[Tensor]:
    """The weights by the window's row, its column, the input and the output, then the biases."""
    weight = layer.weight.data[:outputs]
    yield weight.permute(2, 3, 1, 0) if isinstance(layer, nn.Conv2d) else weight.T
    yield torch.zeros(len(weight)) if layer.bias is None else layer.bias.data[:outputs]


def block_weights(blocks: nn.ModuleList) -> Iterator[Tensor]:
    for block in blocks:
        assert isinstance(block, Block)
        yield from layer_weights(block.first)
        if block.from_pool:
            yield from layer_weights(block.from_pool)
        yield from layer_weights(block.second)


def stored_weights(student: Student) -> list[Tensor]:
    """Views of the student's weights, in the file's order."""
    parts = [*layer_weights(student.stem), *block_weights(student.blocks)]
    parts += [*layer_weights(student.head), *layer_weights(student.per_point, PLAYED_OUTPUTS)]
    parts += [*layer_weights(student.hidden), *layer_weights(student.overall)]
    if imitator := student.imitator:
        parts += [*layer_weights(imitator.stem), *layer_weights(imitator.from_rank)]
        parts += [*layer_weights(imitator.from_trunk), *block_weights(imitator.blocks)]
        parts += layer_weights(imitator.policy)
    return parts


def encode(student: Student) -> bytes:
    data = HEADER.pack(MAGIC, 3 if student.imitator else 2, *student.shape)
    data += b"".join(part.numpy().astype("<f2").tobytes() for part in stored_weights(student))
    return data + CHECKSUM.pack(zlib.crc32(data))


def read(path: Path) -> Student:
    data = path.read_bytes()
    body, checksum = data[: -CHECKSUM.size], data[-CHECKSUM.size :]
    if not body.startswith(MAGIC) or checksum != CHECKSUM.pack(zlib.crc32(body)):
        raise ValueError(f"{path} is not a whole kosumi network")
    _, version, blocks, channels = HEADER.unpack_from(body)
    if version not in (2, 3):
        raise ValueError(f"{path} has version {version}, and only 2 and 3 can be trained")
    student = Student(blocks, channels, imitates=version == 3)
    parts = stored_weights(student)
    numbers = torch.from_numpy(np.frombuffer(body, "<f2", offset=HEADER.size).astype(np.float32))
    for part, stored in zip(parts, numbers.split([it.numel() for it in parts]), strict=True):
        part.copy_(stored.view(part.shape))
    # The file leaves out the flatter policy, which is nearly the policy at its temperature.
    for parameter in student.per_point.parameters():
        parameter.data[PLAYED_OUTPUTS] = parameter.data[0] / SOFT_TEMPERATURE
    return student
