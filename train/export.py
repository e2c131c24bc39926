"""Turns a checkpoint into a network file, for `kosumi --network`."""

import argparse
import json
import math
from pathlib import Path

import torch

import network_file
from failures import run_reporting_failures
from saving import save_whole
from student import Student
from trainer import Trainer

REFERENCE_RANK = -12.0


def reference_line(student: Student, planes: list[int]) -> str:
    """PyTorch's outputs for one position, for `cargo test` to compare."""
    side = math.isqrt(len(planes))
    points = torch.tensor(planes).reshape(1, side, side)
    output = student(points)
    case = {
        "planes": planes,
        "policy": output.policy_logits[0].double().round(decimals=2).tolist(),
        "ownership": output.ownership_logits[0].tanh().double().round(decimals=2).tolist(),
        "margin": round(output.margin.item(), 2),
        "sharpness": round(output.sharpness.item(), 3),
        "lean": round(output.lean.item(), 3),
    }
    if student.imitator:
        logits, _ = student.imitator(points, output.trunk, torch.tensor([REFERENCE_RANK]))
        case["imitated"] = logits[0].double().round(decimals=2).tolist()
    return json.dumps(case, separators=(",", ":")) + "\n"


def renew_reference(student: Student, path: Path) -> None:
    positions = [json.loads(line)["planes"] for line in path.read_text().splitlines()]
    text = "".join(reference_line(student, planes) for planes in positions)
    save_whole(path, lambda file: file.write(text.encode()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("checkpoint", type=Path)
    add("--output", type=Path, required=True)
    add("--overwrite", action="store_true", help="replace the output if it is there")
    add("--reference", type=Path, help="a file of the tests' positions, whose outputs are renewed")
    arguments = parser.parse_args()
    if arguments.output.exists() and not arguments.overwrite:
        parser.error(f"{arguments.output} is there already; --overwrite replaces it")

    student = Trainer.load(arguments.checkpoint).averaged.requires_grad_(False)
    save_whole(arguments.output, lambda file: file.write(network_file.encode(student)))
    if arguments.reference:
        renew_reference(student, arguments.reference)


if __name__ == "__main__":
    run_reporting_failures(main)
