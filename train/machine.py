"""What the commands share: the processor's fastest float, and files that are never half written."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import torch


def fastest_float() -> torch.dtype:
    """Without its own instructions, bfloat16 is much slower than float32."""
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return torch.bfloat16 if has_bfloat16() else torch.float32


def save_whole(path: Path, write: Callable[[BinaryIO], object]) -> None:
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        write(file)
    partial.replace(path)
