"""The files that `kosumi learn label` writes, drawn in batches under the eight symmetries."""

import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

HEADER = struct.Struct("<8s3I")
MAGIC = b"KOSLABEL"
ILLEGAL, STEPS_PER_LOGIT = -(1 << 15), 256


class Batch(NamedTuple):
    """Model-labelled, for the player to move."""

    points: Tensor
    # Minus infinity for an illegal move.
    policy_logits: Tensor
    ownership: Tensor
    komi: Tensor
    win_rate: Tensor
    margin: Tensor
    # The teacher's last trunk layer at a few points, from 0 to 255.
    places: Tensor | None = None
    features: Tensor | None = None
    # The point that a person played, or -1, and their rank in stones above 1 dan.
    played: Tensor | None = None
    rank: Tensor | None = None


def read_labels(path: Path) -> NDArray[Any]:
    with path.open("rb") as file:
        magic, side, places, channels = HEADER.unpack(file.read(HEADER.size))
    if magic != MAGIC:
        raise ValueError(f"{path} is not a file of labels")
    fields = [
        ("points", "<u2", (side, side)),
        ("policy", "<i2", (side * side + 1,)),
        ("ownership", "i1", (side * side,)),
        ("values", "<f4", (3,)),
        ("places", "<u2", (places,)),
        ("features", "u1", (places, channels)),
    ]
    return np.memmap(path, np.dtype(fields), "r", HEADER.size)


def symmetries(side: int) -> Tensor:
    """For each symmetry, the point that each point comes from, and then the pass."""
    grid = torch.arange(side * side).reshape(side, side)
    turned = [start.rot90(turns).flatten() for start in (grid, grid.T) for turns in range(4)]
    return torch.cat([torch.stack(turned), torch.full((8, 1), side * side)], 1)


def to_batch(rows: NDArray[Any], views: Tensor) -> Batch:
    """Each row as seen through the symmetry that `views` numbers. It is made on their device."""

    def field(name: str, kind: type) -> Tensor:
        return torch.from_numpy(rows[name].astype(kind)).to(views.device)

    points, policy = field("points", np.int32), field("policy", np.float32)
    every_source = symmetries(points.shape[-1]).to(views.device)
    sources, targets = every_source[views], every_source.argsort(1)[views]
    policy = (policy / STEPS_PER_LOGIT).masked_fill(policy == ILLEGAL, -torch.inf)
    komi, win_rate, margin = field("values", np.float32).unbind(1)
    return Batch(
        points=points.flatten(1).gather(1, sources[:, :-1]).reshape(points.shape),
        policy_logits=policy.gather(1, sources),
        ownership=field("ownership", np.float32).gather(1, sources[:, :-1]) / 127,
        komi=komi,
        win_rate=win_rate,
        margin=margin,
        places=targets.gather(1, field("places", np.int64)),
        features=field("features", np.uint8).float(),
    )


class Samples:
    """The labels of one board size in some folders, which may gain files while they are used."""

    def __init__(self, folders: list[Path], side: int) -> None:
        self.folders, self.side = folders, side
        self.files: dict[Path, NDArray[Any]] = {}
        # The rows drawn from each file.
        self.drawn: dict[str, int] = {}
        self.look_for_files()

    def look_for_files(self) -> None:
        for folder in self.folders:
            for path in sorted(set(folder.glob(f"{self.side}-*.labels")) - self.files.keys()):
                self.files[path] = read_labels(path)

    def __len__(self) -> int:
        return sum(len(rows) for rows in self.files.values())

    def draw(self, count: int, rng: np.random.Generator, device: torch.device) -> Batch:
        """The less a file has been used, the likelier its rows are."""
        names, files = list(map(str, self.files)), list(self.files.values())
        lengths = np.array([len(rows) for rows in files])
        uses = np.array([self.drawn.get(name, 0) for name in names]) / lengths
        chances = lengths * np.exp(uses.min() - uses)
        rows = np.empty(count, files[0].dtype)
        for row, file in enumerate(rng.choice(len(files), count, p=chances / chances.sum())):
            rows[row] = files[file][rng.integers(lengths[file])]
            self.drawn[names[file]] = self.drawn.get(names[file], 0) + 1
        return to_batch(rows, torch.from_numpy(rng.integers(8, size=count)).to(device))

    def in_order(self, count: int, most: int, device: torch.device) -> list[Batch]:
        """Batches of `count` from the first `most` rows, unturned."""
        rows = np.concatenate([rows[:most] for rows in self.files.values()])[:most]
        parts = np.array_split(rows, max(len(rows) // count, 1))
        return [to_batch(part, torch.zeros(len(part), device=device).long()) for part in parts]
