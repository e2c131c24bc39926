"""Turns a checkpoint into a network file, for `kosumi --network`."""

import argparse
import json
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn

from samples import Samples
from saving import save_whole
from student import Block, Student

MAGIC = b"KOSUMINN"
# The outputs at each point that play needs: the policy and the ownership.
PLAYED_OUTPUTS = 2
REFERENCE_POSITIONS = 3
REFERENCE_RANK = -12.0


def numbers(layer: nn.Conv2d | nn.Linear, outputs: int | None = None) -> Iterator[Tensor]:
    """The weights by the window's row, its column, the input and the output, then the biases."""
    weight = layer.weight[:outputs]
    yield weight.permute(2, 3, 1, 0) if isinstance(layer, nn.Conv2d) else weight.T
    yield torch.zeros(len(weight)) if layer.bias is None else layer.bias[:outputs]


def numbers_of_blocks(blocks: nn.ModuleList) -> Iterator[Tensor]:
    for block in blocks:
        assert isinstance(block, Block)
        for layer in filter(None, (block.first, block.from_pool, block.second)):
            yield from numbers(layer)


def network_file(student: Student) -> bytes:
    parts = [*numbers(student.stem), *numbers_of_blocks(student.blocks)]
    parts += [*numbers(student.head), *numbers(student.per_point, PLAYED_OUTPUTS)]
    parts += [*numbers(student.hidden), *numbers(student.overall)]
    if imitator := student.imitator:
        parts += [*numbers(imitator.stem), *numbers(imitator.from_rank)]
        parts += [*numbers(imitator.from_trunk), *numbers_of_blocks(imitator.blocks)]
        parts += numbers(imitator.policy)
    data = MAGIC + struct.pack("<3I", 3 if imitator else 2, *student.shape)
    data += b"".join(part.numpy().astype("<f2").tobytes() for part in parts)
    return data + struct.pack("<I", zlib.crc32(data))


def reference(student: Student, labels: Path) -> bytes:
    """PyTorch's outputs for a few positions of each size, for `cargo test` to compare."""
    lines = []
    for samples in filter(len, (Samples([labels], side) for side in range(2, 20))):
        for batch in samples.in_order(1, 30 * REFERENCE_POSITIONS, torch.device("cpu"))[20::30]:
            output = student(batch.points)
            case = {
                "planes": batch.points.flatten().tolist(),
                "policy": output.policy_logits[0].double().round(decimals=2).tolist(),
                "ownership": output.ownership_logits[0].tanh().double().round(decimals=2).tolist(),
                "margin": round(output.margin.item(), 2),
                "sharpness": round(output.sharpness.item(), 3),
                "lean": round(output.lean.item(), 3),
            }
            if student.imitator:
                logits, _ = student.imitator(
                    batch.points, output.trunk, torch.tensor([REFERENCE_RANK])
                )
                case["imitated"] = logits[0].double().round(decimals=2).tolist()
            lines.append(json.dumps(case, separators=(",", ":")) + "\n")
    return "".join(lines).encode()


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument(
        "--reference",
        type=Path,
        nargs=2,
        metavar=("LABELS", "FILE"),
        help="also write outputs for the tests, for positions from this folder of labels",
    )
    arguments = parser.parse_args()

    student = Student.of(torch.load(arguments.checkpoint, map_location="cpu")).requires_grad_(False)
    save_whole(arguments.output, lambda file: file.write(network_file(student)))
    if arguments.reference:
        labels, path = arguments.reference
        save_whole(path, lambda file: file.write(reference(student, labels)))


if __name__ == "__main__":
    main()
