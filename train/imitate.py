"""Fits the imitator to a student's trunk, which stays as it is. It needs no teacher and no GPU."""

import argparse
import json
import time
from pathlib import Path

import torch

from batch import symmetries
from failures import run_reporting_failures
from loss import imitation
from questions import AREA, OWN_WORDS, SIDE, Askers
from student import Imitator
from trainer import Trainer

CHECKPOINT_SECONDS = 120


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("checkpoint", type=Path, help="written every two minutes")
    add("records", nargs="+", help="folders of 19x19 games whose players' ranks are known")
    add("--minutes", type=float, required=True)
    add("--kosumi", default="kosumi", help="the program")
    add("--batch", type=int, default=64)
    add("--rate", type=float, default=0.003, help="it falls to zero in a straight line")
    add("--device", type=torch.device, default="cpu", help="cpu or cuda")
    return parser.parse_args()


def loss_on(trainer: Trainer, questions: torch.Tensor) -> torch.Tensor:
    """Under a symmetry that is drawn for the whole batch."""
    student = trainer.student
    source = symmetries(SIDE)[torch.randint(8, ()), :-1].to(questions.device)
    own = questions[:, :OWN_WORDS].contiguous().view(torch.int16)
    points, played = own[:, source].int().reshape(-1, SIDE, SIDE), own[:, AREA].long()
    is_illegal = questions[:, OWN_WORDS:][:, source] >= 0
    rank = questions[:, -1].contiguous().view(torch.float32)
    with torch.no_grad():
        trunk = student.trunk(points)
    assert student.imitator
    found = student.imitator(points, trunk, rank)
    return imitation(found, is_illegal, torch.where(played < 0, played, source.argsort()[played]))


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    trainer = Trainer.load(arguments.checkpoint)
    trainer.student.load_state_dict(trainer.averaged.state_dict())
    for student in (trainer.student, trainer.averaged):
        torch.manual_seed(0)
        student.imitator = student.imitator or Imitator(student.channels)
    trainer.start(arguments.device)
    command = [arguments.kosumi, "learn", "questions", "--people", f"--seed={trainer.positions}"]
    command += [f"--records={folder}" for folder in arguments.records]
    askers = Askers([command], arguments.batch, arguments.device)
    askers.answers.zero_()
    began = saved_at = time.monotonic()
    progress, losses = 0.0, []
    while progress < 1:
        loss = loss_on(trainer, askers.listen().to(arguments.device))
        askers.answer()
        trainer.schedule(arguments.rate * (1 - progress), 0)
        trainer.descend(loss)
        losses.append(loss.item())
        progress = (time.monotonic() - began) / (60 * arguments.minutes)
        if progress >= 1 or time.monotonic() > saved_at + CHECKPOINT_SECONDS:
            trainer.save(arguments.checkpoint)
            line = {"positions": trainer.steps * arguments.batch}
            print(json.dumps(line | {"imitation": round(sum(losses) / len(losses), 4)}), flush=True)
            saved_at, losses = time.monotonic(), []
    askers.close()


if __name__ == "__main__":
    run_reporting_failures(main)
