"""Turns a checkpoint into a network file of 8-bit weights, for `kosumi --network`."""

import argparse
import json
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rounding import LARGEST, round_weights
from samples import Samples, load_samples
from saving import save_whole
from student import Block, Student, load_student

MAGIC, VERSION = b"KOSUMINN", 1
GROUP = 16
MOST_ACTIVE = 127
CALIBRATION_POINTS = 100_000
# The few activations above a channel's range are clipped, which leaves finer steps for the rest.
CLIPPED = 3


class Inputs(NamedTuple):
    """What a convolution sees in the sample."""

    # What to multiply each channel by to fill seven bits.
    gain: Tensor
    # The mean product of each two inputs of a filter, and of a constant 1 after them.
    moments: Tensor


def windows(active: Tensor, width: int) -> Tensor:
    """Each point's inputs to a filter, by row, column and channel, and then a 1."""
    unfolded = functional.unfold(active, width, padding=width // 2)
    inputs = torch.unflatten(unfolded, 1, (-1, width**2)).permute(0, 3, 2, 1)
    return functional.pad(inputs.flatten(2).flatten(0, 1), (0, 1), value=1.0)


def calibrate(student: Student, samples: list[Samples]) -> dict[nn.Module, Inputs]:
    ranges: dict[nn.Module, Tensor] = {}
    moments: dict[nn.Module, Tensor] = {}

    def watch(layer: nn.Conv2d, inputs: tuple[Tensor, ...]) -> None:
        active = inputs[0].relu()
        top = active.transpose(0, 1).flatten(1).topk(CLIPPED + 1).values[:, -1]
        ranges[layer] = torch.maximum(top, ranges.get(layer, top))
        seen = windows(active, layer.kernel_size[0]).double()
        moments[layer] = moments.get(layer, 0) + seen.T @ seen / (len(seen) * len(samples))

    layers = [layer for layer in student.modules() if isinstance(layer, nn.Conv2d)]
    hooks = [layer.register_forward_pre_hook(watch) for layer in layers]
    for of_size in samples:
        student(of_size.draw(CALIBRATION_POINTS // of_size.side**2).points)
    for hook in hooks:
        hook.remove()
    floors = {layer: top.max().clamp(min=1e-2) / 20 for layer, top in ranges.items()}
    gains = {layer: MOST_ACTIVE / top.maximum(floors[layer]) for layer, top in ranges.items()}
    gains[student.stem] = torch.ones(student.stem.in_channels)
    return {layer: Inputs(gains[layer], moments[layer]) for layer in layers}


def floats(numbers: Tensor) -> bytes:
    return numbers.contiguous().numpy().astype("<f4").tobytes()


def convolution(layer: nn.Conv2d, inputs: Inputs, output_gain: Tensor | float = 1.0) -> bytes:
    assert layer.bias is not None
    weights = (layer.weight / inputs.gain[:, None, None]).permute(2, 3, 1, 0).flatten(0, 2)
    step = weights.abs().amax(0).clamp(min=1e-12) / LARGEST
    gain = functional.pad(inputs.gain.repeat(layer.kernel_size[0] ** 2), (0, 1), value=1.0).double()
    moments = inputs.moments * gain.outer(gain)
    steps = (weights / step).double()
    rounded, rest = map(torch.from_numpy, round_weights(steps.numpy(), moments.numpy()))
    whole, scale, bias = (
        functional.pad(part, (0, -layer.out_channels % GROUP))
        for part in (rounded, step * output_gain, (layer.bias + rest * step) * output_gain)
    )
    filters = torch.unflatten(whole, 0, (-1, 4)).transpose(1, 2).to(torch.int8).contiguous()
    return filters.numpy().tobytes() + floats(scale) + floats(bias)


def dense(layer: nn.Linear, input_gain: Tensor, output_gain: Tensor | float = 1.0) -> bytes:
    bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias
    return floats((layer.weight / input_gain).T * output_gain) + floats(bias * output_gain)


def network_file(student: Student, inputs: dict[nn.Module, Inputs]) -> bytes:
    data = MAGIC + struct.pack("<3I", VERSION, *student.shape)
    data += convolution(student.stem, inputs[student.stem])
    for block in student.blocks:
        assert isinstance(block, Block)
        entry, middle = inputs[block.first], inputs[block.second]
        data += floats(entry.gain) + convolution(block.first, entry, middle.gain)
        if block.from_pool:
            data += dense(block.from_pool, entry.gain.repeat(2), middle.gain)
        data += convolution(block.second, middle)
    entry, features = inputs[student.head], inputs[student.per_point]
    data += floats(entry.gain) + convolution(student.head, entry, features.gain)
    data += convolution(student.per_point, features)
    data += dense(student.hidden, features.gain.repeat(3))
    data += dense(student.overall, torch.ones(student.overall.in_features))
    return data + struct.pack("<I", zlib.crc32(data))


def reference(student: Student, samples: list[Samples]) -> bytes:
    """PyTorch's outputs for a few positions, which `cargo test` holds the integer code to."""
    lines = []
    for of_size in samples:
        points = of_size.draw(max(700 // of_size.side**2, 1)).points
        output = student(points)
        for i in range(len(points)):
            case = {
                "planes": (points[i].flatten().int() & 0xFFFF).tolist(),
                "policy": output.policy_logits[i].double().round(decimals=2).tolist(),
                "ownership": output.ownership_logits[i].tanh().double().round(decimals=2).tolist(),
                "margin": round(output.margin[i].item(), 2),
                "sharpness": round(output.sharpness[i].item(), 3),
                "lean": round(output.lean[i].item(), 3),
            }
            lines.append(json.dumps(case, separators=(",", ":")) + "\n")
    return "".join(lines).encode()


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("labels", type=Path, nargs="+", help="positions that set the ranges")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--reference", type=Path, help="also write outputs for the tests")
    parser.add_argument("--weights", type=Path, help="also write the float weights alone")
    arguments = parser.parse_args()

    torch.manual_seed(0)
    student = load_student(arguments.checkpoint)
    samples = list(load_samples(arguments.labels).values())
    if not samples:
        raise SystemExit("there are no labels")
    data = network_file(student, calibrate(student, samples))
    save_whole(arguments.output, lambda file: file.write(data))
    if arguments.reference:
        save_whole(arguments.reference, lambda file: file.write(reference(student, samples)))
    if arguments.weights:
        state = {"shape": student.shape, "weights": student.state_dict()}
        save_whole(arguments.weights, lambda file: torch.save(state, file))


if __name__ == "__main__":
    main()
