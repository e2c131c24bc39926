"""Positions that `kosumi learn questions` asks about, and the teacher's labels for them."""

import subprocess
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import torch
from torch import Tensor

from batch import Batch, symmetries
from katago import Judgement

SIDE = 19
AREA = SIDE * SIDE
GLOBALS = 19
# In words of four bytes, as `src/learn/questions.rs` writes them.
OWN_WORDS = (AREA + 1) // 2
QUESTION_WORDS = OWN_WORDS + AREA + GLOBALS + 2
ANSWER_WORDS = AREA + 2

Judge = Callable[[Tensor, Tensor], Judgement]


class Askers:
    """Processes that each play `games` games. They think while the device trains."""

    def __init__(self, commands: list[list[str]], games: int, device: torch.device) -> None:
        pipe, is_pinned = subprocess.PIPE, device.type == "cuda"
        self.processes = [
            subprocess.Popen([*command, "--games", str(games)], stdin=pipe, stdout=pipe)
            for command in commands
        ]
        count = len(commands) * games
        self.questions = torch.empty(count, QUESTION_WORDS, dtype=torch.int32, pin_memory=is_pinned)
        self.answers = torch.empty(count, ANSWER_WORDS, pin_memory=is_pinned)

    def listen(self) -> Tensor:
        parts = np.split(self.questions.numpy(), len(self.processes))
        for process, part in zip(self.processes, parts, strict=True):
            assert process.stdout
            words = np.frombuffer(process.stdout.read(part.nbytes), "<i4")
            if words.size < part.size:
                raise SystemExit("`kosumi learn questions` has stopped")
            part[:] = words.reshape(part.shape)
        return self.questions

    def answer(self) -> None:
        parts = np.split(self.answers.numpy(), len(self.processes))
        for process, part in zip(self.processes, parts, strict=True):
            assert process.stdin
            process.stdin.write(part.tobytes())
            process.stdin.flush()

    def close(self) -> None:
        for process in self.processes:
            process.kill()
            with suppress(BrokenPipeError):
                process.communicate()


def label(questions: Tensor, judge: Judge) -> tuple[list[Tensor], Tensor]:
    """The columns of a `Window`, and the answers."""
    own, planes, numbers = questions.split([OWN_WORDS, AREA, GLOBALS + 2], 1)
    own, numbers = own.contiguous().view(torch.int16), numbers.contiguous().view(torch.float32)
    komi, rank = numbers[:, GLOBALS:].unbind(1)
    found = judge(planes.reshape(-1, SIDE, SIDE).contiguous(), numbers[:, :GLOBALS].contiguous())
    policy = found.policy_logits.log_softmax(1)
    # The top bit marks a legal move.
    policy[:, :AREA].masked_fill_(planes >= 0, -torch.inf)
    margin = found.lead - komi
    values = torch.stack([komi, found.win_rate, margin, rank], 1)
    ownership = (found.ownership * 127).round().to(torch.int8)
    columns = [own[:, :AREA], own[:, AREA], policy.half(), ownership, values]
    return columns, torch.cat([policy.softmax(1), margin[:, None]], 1)


class Window:
    """The latest labels, on the device. Nothing here waits for it, so a graph can draw batches."""

    def __init__(self, first: list[Tensor], rounds: int) -> None:
        device, self.round_size = first[0].device, len(first[0])
        self.columns = [it.new_zeros(rounds * len(it), *it.shape[1:]) for it in first]
        self.rounds, self.labels = rounds, 0
        self.filled = torch.zeros((), dtype=torch.int64, device=device)
        self.sources = symmetries(SIDE).to(device)
        self.targets = self.sources.argsort(1)
        self.add(first)

    def add(self, columns: list[Tensor]) -> None:
        start = self.labels % (self.rounds * self.round_size)
        for column, new in zip(self.columns, columns, strict=True):
            column[start : start + self.round_size] = new
        self.labels += self.round_size
        self.filled.fill_(min(self.labels, self.rounds * self.round_size))

    def draw(self, count: int) -> Batch:
        """Those with a person's move come first."""
        rows = torch.randint(1 << 40, (count,), device=self.filled.device) % self.filled
        rows = rows[self.columns[1][rows].argsort(descending=True)]
        views = torch.randint(8, (count,), device=rows.device)
        return self.batch([column[rows] for column in self.columns], views)

    def batch(self, columns: list[Tensor], views: Tensor) -> Batch:
        points, played, policy, ownership, values = columns
        sources, played = self.sources[views], played.long()
        turned = self.targets[views, played.clamp(min=0)]
        komi, win_rate, margin, rank = values.T.contiguous()
        return Batch(
            points=points.gather(1, sources[:, :-1]).int().reshape(-1, SIDE, SIDE),
            policy_logits=policy.gather(1, sources).float(),
            ownership=ownership.gather(1, sources[:, :-1]) / 127,
            komi=komi,
            win_rate=win_rate,
            margin=margin,
            played=torch.where(played < 0, played, turned),
            rank=rank,
        )
