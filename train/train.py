"""Trains the student on labelled positions. Run it again to resume."""

import argparse
import random
import time
from pathlib import Path

import torch
from torch import Tensor

from loss import losses, total
from muon import Muon
from samples import Batch, Samples, load_samples
from saving import save_whole
from student import Student, load_student

BATCH_POINTS = 128 * 81
WARM_UP_STEPS = 200
CHECKPOINT_SECONDS = 120


class Trainer:
    """Muon, which learns much more from each sample than Adam, moves the trunk's filters."""

    def __init__(self, student: Student, compiled: bool) -> None:
        self.student = student
        filters: list[Tensor] = [p for p in student.blocks.parameters() if p.dim() == 4]
        filters += [student.stem.weight, student.head.weight]
        others = [p for p in student.parameters() if all(p is not other for other in filters)]
        self.optimisers = [
            Muon(filters, weight_decay=0.02),
            torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01, fused=True),
        ]
        self.fast_loss = torch.compile(self.loss, dynamic=False, disable=not compiled)

    def loss(self, batch: Batch) -> Tensor:
        return total(losses(self.student(batch.points), batch))

    def step(self, batch: Batch, rate: float) -> None:
        self.student.zero_grad()
        torch.autograd.backward(self.fast_loss(batch))
        torch.nn.utils.clip_grad_norm_(self.student.parameters(), 5.0)
        for optimiser, share in zip(self.optimisers, (1.0, 0.2), strict=True):
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()


@torch.inference_mode()
def held_out_losses(student: Student, samples: Samples) -> str:
    batch = samples.held_out.take(slice(8 * BATCH_POINTS * 2 // samples.side**2))
    parts = losses(student(batch.points), batch)
    return " ".join(f"{name} {part:.4f}" for name, part in {"total": total(parts), **parts}.items())


def shares(text: str) -> dict[int, float]:
    pairs = (pair.split(":") for pair in text.split(","))
    return {int(side): float(share) for side, share in pairs}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="written every two minutes")
    parser.add_argument("labels", type=Path, nargs="+", help="folders that label.py filled")
    parser.add_argument("--steps", type=int, required=True, help="each of 128 9x9 positions")
    parser.add_argument("--start", type=Path, help="begin with this checkpoint's weights")
    parser.add_argument("--blocks", type=int, default=6)
    parser.add_argument("--channels", type=int, default=48, help="a multiple of 16")
    parser.add_argument("--sizes", type=shares, default="9:1", help="steps by size, as 9:8,19:2")
    parser.add_argument("--rate", type=float, default=0.01)
    parser.add_argument("--final-rate", type=float, default=0.0, help="reached in a straight line")
    parser.add_argument("--compile", action="store_true", help="faster; needs a C++ compiler")
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(arguments.threads)
    samples = load_samples(arguments.labels)
    if missing := sorted(arguments.sizes.keys() - samples.keys()):
        raise SystemExit(f"there are no labels for size {missing[0]}")
    saved = torch.load(arguments.checkpoint) if arguments.checkpoint.exists() else None
    first_step = saved["step"] if saved else 0
    torch.manual_seed(first_step)
    chooser = random.Random(first_step)
    start = arguments.checkpoint if saved else arguments.start
    student = load_student(start) if start else Student(arguments.blocks, arguments.channels)
    trainer = Trainer(student, arguments.compile)
    for optimiser, state in zip(
        trainer.optimisers, saved["moments"] if saved else [], strict=False
    ):
        optimiser.load_state_dict(state)

    saved_at = time.monotonic()
    for step in range(first_step + 1, arguments.steps + 1):
        [side] = chooser.choices(list(arguments.sizes), list(arguments.sizes.values()))
        rate = arguments.rate + (arguments.final_rate - arguments.rate) * step / arguments.steps
        batch = samples[side].draw(BATCH_POINTS // side**2)
        trainer.step(batch, rate * min(step / WARM_UP_STEPS, 1))
        if step == arguments.steps or time.monotonic() > saved_at + CHECKPOINT_SECONDS:
            state = {
                "shape": student.shape,
                "weights": student.state_dict(),
                "moments": [optimiser.state_dict() for optimiser in trainer.optimisers],
                "step": step,
            }
            save_whole(arguments.checkpoint, lambda file: torch.save(state, file))  # noqa: B023
            for side in arguments.sizes:
                print(f"step {step}, size {side}: {held_out_losses(student, samples[side])}")
            print(end="", flush=True)
            saved_at = time.monotonic()


if __name__ == "__main__":
    main()
