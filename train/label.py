"""Labels positions with a KataGo network, one chunk to a file. Run it again to resume."""

import argparse
import time
import zlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from positions import Games, legal_moves
from samples import games_side_by_side
from saving import save_whole
from student import Student, load_student
from teacher import Teacher

# A chunk has about this many points, whatever the size of the board.
CHUNK_POINTS = 4_000_000


def label_chunk(
    games: Games, rounds: int, teacher: Teacher, student: Student | None
) -> dict[str, Tensor]:
    """With a student, the games follow its moves and so reach its kind of position."""
    batches = []
    for _ in range(rounds):
        points, komi = games.positions()
        illegal = ~legal_moves(points)
        judged = teacher.judge(points, komi)
        policy = judged.policy_logits.masked_fill(illegal, -torch.inf).softmax(1)
        steering = policy
        if student:
            with torch.inference_mode():
                logits = student(points).policy_logits
            steering = logits.masked_fill(illegal, -torch.inf).softmax(1)
        games.answer(steering, judged.margin)
        batches.append(
            {
                "points": points.to(torch.int16),
                "policy": policy.masked_fill(illegal, -1).half(),
                "ownership": (judged.ownership * 127).round().to(torch.int8),
                "values": torch.stack([komi, judged.win_rate, judged.margin], 1),
            }
        )
    return {name: torch.cat([batch[name] for batch in batches]) for name in batches[0]}


def shard(text: str) -> tuple[int, int]:
    number, count = map(int, text.split("/"))
    if not 1 <= number <= count:
        raise ValueError(text)
    return number, count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="its name also seeds the games")
    parser.add_argument("--teacher", type=Path, required=True, help="a g170 .bin.gz file")
    parser.add_argument("--positions", type=int, required=True, help="over all shards")
    parser.add_argument("--size", type=int, default=9, choices=range(2, 20), metavar="N")
    parser.add_argument("--student", type=Path, help="a checkpoint that chooses the moves")
    parser.add_argument("--shard", type=shard, default=(1, 1), metavar="K/N")
    parser.add_argument("--kosumi", default="kosumi", help="the engine's program")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()

    torch.set_num_threads(arguments.threads)
    teacher = Teacher(arguments.teacher)
    student = load_student(arguments.student) if arguments.student else None
    area = arguments.size**2
    batch = games_side_by_side(arguments.size)
    rounds = min(CHUNK_POINTS // (batch * area), -(-arguments.positions // batch))
    arguments.folder.mkdir(parents=True, exist_ok=True)
    number, count = arguments.shard
    for chunk in range(number - 1, -(-arguments.positions // (batch * rounds)), count):
        path = arguments.folder / f"{arguments.size}-{chunk:05}.npz"
        if path.exists():
            continue
        began = time.monotonic()
        seed = zlib.crc32(f"{arguments.folder.resolve().name}/{path.name}".encode())
        games = Games(arguments.kosumi, arguments.size, batch, seed)
        labels = label_chunk(games, rounds, teacher, student)
        games.close()
        arrays = {name: tensor.numpy() for name, tensor in labels.items()}
        save_whole(path, lambda file: np.savez(file, allow_pickle=False, **arrays))  # noqa: B023
        speed = batch * rounds / (time.monotonic() - began)
        print(f"{path}: {batch * rounds} positions, {speed:.0f} a second", flush=True)


if __name__ == "__main__":
    main()
