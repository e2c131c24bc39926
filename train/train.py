"""Trains the student on labelled positions for a round. Run it again for the next."""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import torch

from samples import Samples
from student import Student
from trainer import Trainer

CHECKPOINT_SECONDS = 240
HELD_OUT_POSITIONS = 2048


def shares(text: str) -> dict[int, float]:
    pairs = (pair.split(":") for pair in text.split(","))
    return {int(side): float(share) for side, share in pairs}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("checkpoint", type=Path, help="resumed if it exists, and written every four minutes")
    add("labels", type=Path, nargs="+", help="folders that `kosumi learn label` fills")
    add("--held-out", type=Path, required=True, help="a folder of labels to score by")
    add("--minutes", type=float, required=True)
    add("--start", type=Path, help="begin a new checkpoint from this one")
    add("--blocks", type=int, default=0, help="more than a checkpoint has deepens it")
    add("--channels", type=int, default=64, help="of a new network: a multiple of 32")
    add("--sizes", type=shares, default="19:9,13:1", help="steps by board size")
    add("--batch", type=int, default=64, help="19x19 positions, or as many points of other sizes")
    add("--rate", type=float, default=0.006)
    add("--final-rate", type=float, help="reached in a straight line")
    add("--auxiliary", type=float, default=1.0, help="scales the losses that only teach the trunk")
    add("--device", type=torch.device, default="cpu", help="cpu or cuda")
    add("--winograd", action="store_true", help="faster on a CPU; needs a C compiler")
    add("--threads", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.winograd and arguments.device.type != "cpu":
        parser.error("--winograd is for --device cpu")
    return arguments


def open_trainer(arguments: argparse.Namespace, samples: dict[int, Samples]) -> Trainer:
    teacher_channels = next(iter(next(iter(samples.values())).files.values()))["features"].shape[-1]
    start = arguments.checkpoint if arguments.checkpoint.exists() else arguments.start
    if start:
        state = torch.load(start, map_location="cpu")
        trainer = Trainer.load(state, teacher_channels)
        for side, of_side in samples.items():
            of_side.drawn = state.get("drawn", {}).get(side, {})
    else:
        trainer = Trainer(Student(arguments.blocks or 6, arguments.channels), teacher_channels)
    while len(trainer.student.blocks) < arguments.blocks:
        trainer.deepen()
    trainer.start(arguments.device, arguments.winograd)
    return trainer


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    samples = {side: Samples(arguments.labels, side) for side in arguments.sizes}
    held_out = Samples([arguments.held_out], max(arguments.sizes))
    if empty := [it for it in (*samples.values(), held_out) if len(it) == 0]:
        raise SystemExit(f"{empty[0].folders[0]} has no labels of size {empty[0].side}")
    held_out_batches = held_out.in_order(32, HELD_OUT_POSITIONS, arguments.device)
    trainer = open_trainer(arguments, samples)
    rng = np.random.default_rng(trainer.positions)
    chances = np.array(list(arguments.sizes.values())) / sum(arguments.sizes.values())
    final_rate = arguments.rate if arguments.final_rate is None else arguments.final_rate

    began = saved_at = time.monotonic()
    earlier_seconds = trainer.seconds - time.process_time()
    progress = 0.0
    while progress < 1:
        side = rng.choice(list(samples), p=chances)
        batch = samples[side].draw(arguments.batch * 19**2 // side**2, rng, arguments.device)
        rate = arguments.rate + (final_rate - arguments.rate) * progress
        trainer.schedule(rate, len(batch.points))
        trainer.descend(trainer.loss(batch, arguments.auxiliary))
        progress = (time.monotonic() - began) / (60 * arguments.minutes)
        if progress >= 1 or time.monotonic() > saved_at + CHECKPOINT_SECONDS:
            trainer.seconds = earlier_seconds + time.process_time()
            trainer.save(arguments.checkpoint, {side: it.drawn for side, it in samples.items()})
            line = {
                "hours": round(trainer.seconds / 3600, 3),
                "positions": trainer.positions,
                "labels": sum(map(len, samples.values())),
                "blocks": len(trainer.student.blocks),
            }
            print(json.dumps(line | trainer.score(held_out_batches)), flush=True)
            saved_at = time.monotonic()
        if trainer.steps % 100 == 0:
            for of_side in samples.values():
                of_side.look_for_files()


if __name__ == "__main__":
    main()
