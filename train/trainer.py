"""A student with all that its training needs to go on from where it stopped."""

import copy
import pickle
from pathlib import Path

import torch
from torch import Tensor, nn

from batch import Batch
from loss import auxiliary_losses, imitation_in, losses, total
from muon import Muon
from saving import save_whole
from student import PER_POINT, Student

# The steps over which the weights are averaged. The average plays better than the latest weights.
AVERAGED_STEPS = 400
# The steps over which the rate rises while the optimisers have no momentum yet.
WARM_UP_STEPS = 100
# The imitator sees one position in this many, which is about as many as have a person's move.
IMITATED = 6
# Its gradient is kept small, since it is clipped along with the student's.
IMITATION_WEIGHT = 0.2


class Trainer:
    """Muon, which learns much more from each sample than Adam, moves the trunk's filters."""

    def __init__(self, student: Student) -> None:
        self.student, self.averaged = student, copy.deepcopy(student)
        # The positions trained on, and the time that took, over all runs.
        self.positions, self.seconds = 0, 0.0
        self.steps = 0
        self.optimisers: list[torch.optim.Optimizer] = []

    @classmethod
    def load(cls, path: Path) -> "Trainer":
        try:
            state = torch.load(path, map_location="cpu")
            (blocks, channels), averaged = state["shape"], state["averaged"]
        except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError) as error:
            raise ValueError(f"{path} is not a checkpoint") from error
        trainer = cls(Student(blocks, channels, imitates="imitator.stem.weight" in averaged))
        trainer.averaged.load_state_dict(averaged)
        trainer.student.load_state_dict(state.get("weights", averaged))
        trainer.positions, trainer.seconds = state["positions"], state["seconds"]
        return trainer

    def save(self, path: Path) -> None:
        state = {
            "shape": self.student.shape,
            "weights": self.student.state_dict(),
            "averaged": self.averaged.state_dict(),
            "positions": self.positions,
            "seconds": self.seconds,
        }
        save_whole(path, lambda file: torch.save(state, file))

    def deepen(self) -> None:
        self.student.deepen()
        self.averaged = copy.deepcopy(self.student)

    def start(self, device: torch.device) -> None:
        self.averaged.to(device)
        weights = list(self.student.to(device).parameters())
        filters: list[Tensor] = [p for p in weights if p.dim() == 4 and len(p) > PER_POINT]
        others = [p for p in weights if all(p is not other for other in filters)]
        is_gpu = device.type == "cuda"
        self.optimisers = [
            Muon(filters, weight_decay=0.05),
            torch.optim.AdamW(
                others, betas=(0.9, 0.99), weight_decay=0.01, fused=True, capturable=is_gpu
            ),
        ]
        # These are tensors so that a recorded graph of `descend` follows them.
        self.pull = torch.zeros((), device=device)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = torch.zeros((), device=device)

    def schedule(self, rate: float, positions: int) -> None:
        """Prepares for a step that teaches the student this many positions."""
        self.steps += 1
        self.positions += positions
        for optimiser, share in zip(self.optimisers, (1.0, 0.2), strict=True):
            optimiser.param_groups[0]["lr"].fill_(rate * share * min(self.steps / WARM_UP_STEPS, 1))
        self.pull.fill_(1 / min(AVERAGED_STEPS, 1 + self.steps / 8))

    def loss(self, batch: Batch, auxiliary_share: float) -> Tensor:
        output, imitator = self.student(batch.points), self.student.imitator
        loss = total(losses(output, batch))
        if imitator:
            count = len(batch.points) // IMITATED
            loss = loss + IMITATION_WEIGHT * imitation_in(batch, output, imitator, count)
        return loss + auxiliary_share * total(auxiliary_losses(output, batch))

    def descend(self, loss: Tensor) -> None:
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.student.parameters(), 5.0)
        for optimiser in self.optimisers:
            optimiser.step()
            optimiser.zero_grad()
        with torch.no_grad():
            pairs = zip(self.averaged.parameters(), self.student.parameters(), strict=True)
            for mean, weight in pairs:
                mean.lerp_(weight, self.pull)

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
                **auxiliary_losses(output, batch),
                "points_off": (output.margin - batch.margin).abs().mean(),
                "same_move": (legal.argmax(1) == batch.policy_logits.argmax(1)).float().mean(),
            }
            if self.averaged.imitator:
                figures["imitation"] = imitation_in(
                    batch, output, self.averaged.imitator, len(legal)
                )
            for name, figure in figures.items():
                sums[name] = sums.get(name, 0) + figure.item() / len(batches)
        return {name: round(mean, 4) for name, mean in sums.items()}
