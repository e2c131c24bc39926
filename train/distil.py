"""Trains the student on a GPU, while the teacher labels fresh positions on the same one."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import torch

import network_file
from batch import Batch
from failures import run_reporting_failures
from katago import Teacher
from questions import Askers, Judge, Window, label
from student import Student
from trainer import Trainer

CHECKPOINT_SECONDS = 30
# Each score is over the positions of this many rounds, before they are trained on.
SCORED_ROUNDS = 3
NEW_BLOCKS = 10


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("checkpoint", type=Path, help="resumed if it exists, and written twice a minute")
    add("--teacher", type=Path, required=True, help="a KataGo network")
    add("--minutes", type=float, required=True, help="from the start, with compiling")
    add("--kosumi", default="kosumi", help="the program")
    add("--records", action="append", default=[], help="a folder of games; may be given again")
    add("--problems", action="append", default=[], help="the same for life-and-death problems")
    add("--size", type=int, help="the side of every board, in place of a mix")
    add("--start", type=Path, help="a kosumi network for a new checkpoint to begin as")
    add("--blocks", type=int, help=f"of a new network ({NEW_BLOCKS}); more than one has deepens it")
    add("--channels", type=int, default=96, help="of a new network: a multiple of 16")
    add("--batch", type=int, default=768)
    add("--rate", type=float, default=0.004)
    add("--final-rate", type=float, default=0.0, help="reached in a straight line")
    add("--auxiliary", type=float, default=0.5, help="scales the losses that only teach the trunk")
    add("--uses", type=float, default=3.0, help="of each label, on average")
    add("--window", type=int, default=8_000_000, help="the labels kept, at 1.8 KB each")
    add("--head-start", type=int, default=500_000, help="the labels made before training")
    add("--workers", type=int, default=14, help="processes that make positions")
    add("--games", type=int, default=250, help="that each of them plays side by side")
    add("--device", type=torch.device, default="cuda", help="cuda, or cpu to try it out")
    return parser.parse_args()


def start_askers(arguments: argparse.Namespace, seed: int) -> Askers:
    command = [arguments.kosumi, "learn", "questions", f"--every={arguments.workers}"]
    command += [f"--records={folder}" for folder in arguments.records]
    command += [f"--problems={folder}" for folder in arguments.problems]
    command += [f"--size={arguments.size}"] if arguments.size else []
    commands = [[*command, f"--seed={seed + number}"] for number in range(arguments.workers)]
    return Askers(commands, arguments.games, arguments.device)


def open_teacher(path: Path, device: torch.device) -> Judge:
    teacher = Teacher.read(path).to(device)
    return torch.compile(teacher.half(), dynamic=False) if device.type == "cuda" else teacher


def as_graph(step: Callable[[], None]) -> Callable[[], None]:
    """Records a step's kernels, since launching them from Python takes as long as they run."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return graph.replay


def make_step(
    trainer: Trainer, window: Window, arguments: argparse.Namespace
) -> Callable[[], None]:
    is_gpu = arguments.device.type == "cuda"

    def loss_of(batch: Batch) -> torch.Tensor:
        with torch.autocast("cuda", torch.bfloat16, enabled=is_gpu, cache_enabled=False):
            return trainer.loss(batch, arguments.auxiliary)

    loss = torch.compile(loss_of, dynamic=False) if is_gpu else loss_of

    def step() -> None:
        trainer.descend(loss(window.draw(arguments.batch)))

    return as_graph(step) if is_gpu else step


def run(arguments: argparse.Namespace, trainer: Trainer, askers: Askers, began: float) -> None:
    device, judge = arguments.device, open_teacher(arguments.teacher, arguments.device)
    trainer.start(device)

    def label_a_round(meanwhile: Callable[[], None] = lambda: None) -> list[torch.Tensor]:
        columns, answers = label(askers.listen().to(device, non_blocking=True), judge)
        askers.answers.copy_(answers, non_blocking=True)
        answered = torch.cuda.current_stream().record_event() if device.type == "cuda" else None
        meanwhile()
        if answered:
            answered.synchronize()
        askers.answer()
        return columns

    first = label_a_round()
    round_size = len(first[0])
    window = Window(first, max(arguments.window // round_size, 1))
    print(f"labelling after {time.monotonic() - began:.0f} s", flush=True)
    while window.labels < arguments.head_start:
        window.add(label_a_round())
    print(f"compiling after {time.monotonic() - began:.0f} s", flush=True)
    step = make_step(trainer, window, arguments)
    training_began = saved_at = time.monotonic()
    print(f"training after {training_began - began:.0f} s", flush=True)
    seconds = max(began + 60 * arguments.minutes - training_began, 1e-9)

    def progress() -> float:
        return min((time.monotonic() - training_began) / seconds, 1)

    def train_a_round() -> None:
        rate = arguments.rate + (arguments.final_rate - arguments.rate) * progress()
        for _ in range(max(round(arguments.uses * round_size / arguments.batch), 1)):
            trainer.schedule(rate, arguments.batch)
            step()

    is_over = False
    while not is_over:
        window.add(label_a_round(train_a_round))
        is_over = progress() == 1
        if is_over or time.monotonic() > saved_at + CHECKPOINT_SECONDS:
            fresh = [label_a_round() for _ in range(SCORED_ROUNDS)]
            unturned = torch.zeros(round_size, dtype=torch.int64, device=device)
            score = trainer.score([window.batch(columns, unturned) for columns in fresh])
            for columns in fresh:
                window.add(columns)
            trainer.seconds += time.monotonic() - saved_at
            saved_at = time.monotonic()
            line = {"seconds": round(trainer.seconds), "positions": trainer.positions}
            print(json.dumps(line | {"labels": window.labels} | score), flush=True)
            trainer.save(arguments.checkpoint)


def open_trainer(arguments: argparse.Namespace) -> Trainer:
    torch.manual_seed(0)
    if arguments.checkpoint.exists():
        trainer = Trainer.load(arguments.checkpoint)
    elif arguments.start:
        trainer = Trainer(network_file.read(arguments.start))
    else:
        blocks = arguments.blocks or NEW_BLOCKS
        trainer = Trainer(Student(blocks, arguments.channels, imitates=True))
    while len(trainer.student.blocks) < (arguments.blocks or 0):
        trainer.deepen()
    return trainer


def main() -> None:
    began, arguments = time.monotonic(), parse_arguments()
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    torch.set_num_threads(1)
    if arguments.device.type == "cuda" and not torch.cuda.is_available():
        raise ValueError("PyTorch finds no GPU; --device cpu runs without one, slowly")
    trainer = open_trainer(arguments)
    torch.manual_seed(trainer.positions)
    askers = start_askers(arguments, seed=trainer.positions)
    try:
        run(arguments, trainer, askers, began)
    finally:
        askers.close()


if __name__ == "__main__":
    run_reporting_failures(main)
