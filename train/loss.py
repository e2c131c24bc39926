"""How far the student is from the teacher."""

import torch
from torch import Tensor
from torch.nn import functional

from batch import Batch
from layers import Boards
from student import SOFT_TEMPERATURE, Imitator, Output

# The parts that matter in play. Each is zero for a perfect copy.
WEIGHTS = {"policy": 1.0, "win": 3.0, "margin": 0.8, "ownership": 8.0}
# The parts that teach the trunk faster, or that only watch the others.
AUXILIARY_WEIGHTS = {"soft": 2.0, "error": 0.05, "power": 1.0}


def parity_shift(komi: Tensor, area: Tensor) -> Tensor:
    """What to add to a komi to make it smooth: by area, results come two points apart."""
    above_draw = (komi - area % 2) % 2
    return ((above_draw - 0.5) % 2 - 1).abs() - 0.5


def divergence(logits: Tensor, chance: Tensor) -> Tensor:
    entropy = -torch.xlogy(chance, chance) - torch.xlogy(1 - chance, 1 - chance)
    return functional.softplus(logits) - logits * chance - entropy


def policy_divergence(logits: Tensor, wanted_logits: Tensor) -> Tensor:
    illegal = wanted_logits.isinf()
    wanted, found = (it.masked_fill(illegal, -1e4).log_softmax(1) for it in (wanted_logits, logits))
    return (wanted.clamp(min=-40).exp() * (wanted - found)).sum(1).mean()


def power(layer: Tensor) -> Tensor:
    """With no normalising layers, nothing else keeps the activations from growing without end."""
    return 2e-4 * layer.float().square().mean()


def losses(output: Output, batch: Batch) -> dict[str, Tensor]:
    mask, area, side = Boards.of(batch.points)
    lead = output.margin + batch.komi + parity_shift(batch.komi, area)
    win = divergence(lead * output.sharpness + output.lean, batch.win_rate.clamp(0, 1))
    ownership = divergence(2 * output.ownership_logits, (batch.ownership + 1) / 2)
    return {
        "policy": policy_divergence(output.policy_logits, batch.policy_logits),
        "win": win.mean(),
        "margin": functional.smooth_l1_loss(output.margin / side, batch.margin / side, beta=0.15),
        "ownership": ((ownership * mask.flatten(1)).sum(1) / area).mean(),
    }


def auxiliary_losses(output: Output, batch: Batch) -> dict[str, Tensor]:
    error = (output.margin.detach() - batch.margin).abs() / Boards.of(batch.points).side
    soft = batch.policy_logits[:, :-1] / SOFT_TEMPERATURE
    return {
        "soft": policy_divergence(output.soft_logits, soft),
        "power": power(output.trunk),
        # The likelihood of a Laplace distribution.
        "error": (error * (-output.log_error).exp() + output.log_error).mean(),
    }


def imitation(found: tuple[Tensor, Tensor], is_illegal: Tensor, played: Tensor) -> Tensor:
    """The cross-entropy of people's moves. Where none was played, `played` is -1."""
    logits, last_layer = found
    is_played = torch.arange(logits.shape[1], device=logits.device) == played[:, None]
    logits = logits.masked_fill(is_illegal, -1e4).log_softmax(1)
    return -(logits * is_played).sum() / is_played.sum().clamp(min=1) + power(last_layer)


def imitation_in(batch: Batch, output: Output, imitator: Imitator, count: int) -> Tensor:
    """That of the first `count` positions."""
    found = imitator(batch.points[:count], output.trunk[:count], batch.rank[:count])
    return imitation(found, batch.policy_logits[:count, :-1].isinf(), batch.played[:count])


def total(parts: dict[str, Tensor]) -> Tensor:
    weights = WEIGHTS | AUXILIARY_WEIGHTS
    return torch.stack([weights[name] * part for name, part in parts.items()]).sum()
