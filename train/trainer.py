"""A student with all that its training needs to go on from where it stopped."""

import copy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from loss import auxiliary_losses, losses, total
from muon import Muon
from samples import Batch
from saving import save_whole
from student import Student

# The steps over which the weights are averaged. The average plays better than the latest weights.
AVERAGED_STEPS = 400
# The steps over which the rate rises while the optimisers have no momentum yet.
WARM_UP_STEPS = 100


class Trainer:
    """Muon, which learns much more from each sample than Adam, moves the trunk's filters."""

    def __init__(self, student: Student, teacher_channels: int) -> None:
        self.student, self.averaged = student, copy.deepcopy(student)
        self.adapter = nn.Linear(student.channels, teacher_channels)
        # The positions trained on, and the processor time that took, over all runs.
        self.positions, self.seconds = 0, 0.0
        self.steps = 0
        self.optimisers: list[torch.optim.Optimizer] = []

    @classmethod
    def load(cls, state: dict[str, Any], teacher_channels: int) -> "Trainer":
        trainer = cls(Student(*state["shape"]), teacher_channels)
        trainer.averaged.load_state_dict(state["averaged"])
        trainer.student.load_state_dict(state.get("weights", state["averaged"]))
        if len(state.get("adapter", {}).get("bias", [])) == teacher_channels:
            trainer.adapter.load_state_dict(state["adapter"])
        trainer.positions, trainer.seconds = state["positions"], state["seconds"]
        return trainer

    def save(self, path: Path, drawn: dict[int, dict[str, int]]) -> None:
        state = {
            "shape": self.student.shape,
            "weights": self.student.state_dict(),
            "averaged": self.averaged.state_dict(),
            "adapter": self.adapter.state_dict(),
            "positions": self.positions,
            "seconds": self.seconds,
            "drawn": drawn,
        }
        save_whole(path, lambda file: torch.save(state, file))

    def deepen(self) -> None:
        self.student.deepen()
        self.averaged = copy.deepcopy(self.student)

    def start(self, device: torch.device, uses_winograd: bool) -> None:
        student = self.student
        for module in (student, self.averaged, self.adapter):
            module.to(device)
        student.uses_winograd = self.averaged.uses_winograd = uses_winograd
        filters: list[Tensor] = [p for p in student.blocks.parameters() if p.dim() == 4]
        filters += [student.stem.weight, student.head.weight]
        others = [p for p in student.parameters() if all(p is not other for other in filters)]
        others += self.adapter.parameters()
        self.optimisers = [
            Muon(filters, weight_decay=0.02),
            torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01, fused=True),
        ]

    def step(self, batch: Batch, rate: float, auxiliary_share: float) -> None:
        output = self.student(batch.points)
        auxiliary = total(auxiliary_losses(output, batch, self.adapter))
        torch.autograd.backward(total(losses(output, batch)) + auxiliary_share * auxiliary)
        nn.utils.clip_grad_norm_(self.student.parameters(), 5.0)
        self.steps += 1
        self.positions += len(batch.points)
        for optimiser, share in zip(self.optimisers, (1.0, 0.2), strict=True):
            optimiser.param_groups[0]["lr"] = rate * share * min(self.steps / WARM_UP_STEPS, 1)
            optimiser.step()
            optimiser.zero_grad()
        with torch.no_grad():
            pull = 1 / min(AVERAGED_STEPS, 1 + self.positions / len(batch.points) / 8)
            for mean, weight in zip(
                self.averaged.parameters(), self.student.parameters(), strict=True
            ):
                mean.lerp_(weight, pull)

    @torch.inference_mode()
    def score(self, batches: list[Batch]) -> dict[str, float]:
        """The averaged weights' losses, and how often their first move is the teacher's."""
        sums: dict[str, float] = {}
        for batch in batches:
            output = self.averaged(batch.points)
            parts = losses(output, batch)
            legal = output.policy_logits.masked_fill(batch.policy_logits.isinf(), -torch.inf)
            figures = {
                "total": total(parts),
                **parts,
                **auxiliary_losses(output, batch, self.adapter),
                "points_off": (output.margin - batch.margin).abs().mean(),
                "same_move": (legal.argmax(1) == batch.policy_logits.argmax(1)).float().mean(),
            }
            for name, figure in figures.items():
                sums[name] = sums.get(name, 0) + figure.item() / len(batches)
        return {name: round(mean, 4) for name, mean in sums.items()}
