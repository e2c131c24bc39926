"""How far the student is from the teacher. Each part is zero for a perfect copy."""

import torch
from torch import Tensor
from torch.nn import functional

from samples import Batch
from student import Output
from teacher import parity_shift

WEIGHTS = {"policy": 1.0, "win": 2.0, "margin": 0.6, "ownership": 4.0}


def divergence(logits: Tensor, chance: Tensor) -> Tensor:
    entropy = -torch.xlogy(chance, chance) - torch.xlogy(1 - chance, 1 - chance)
    return functional.binary_cross_entropy_with_logits(logits, chance) - entropy.mean()


def losses(output: Output, batch: Batch) -> dict[str, Tensor]:
    side = batch.points.shape[-1]
    komi, win_rate, margin = batch.values.unbind(1)
    policy = batch.policy.float().clamp(min=0)
    logarithms = output.policy_logits.masked_fill(batch.policy < 0, -1e4).log_softmax(1)
    lead = output.margin + komi + parity_shift(komi, side * side)
    return {
        "policy": (torch.xlogy(policy, policy) - policy * logarithms).sum(1).mean(),
        "win": divergence(lead * output.sharpness + output.lean, win_rate.clamp(0, 1)),
        "margin": functional.smooth_l1_loss(output.margin / side, margin / side, beta=0.3),
        "ownership": divergence(2 * output.ownership_logits, batch.ownership.float() / 254 + 0.5),
    }


def total(parts: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * part for name, part in parts.items()]).sum()
