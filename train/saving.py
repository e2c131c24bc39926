"""Files that are never half written."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO


def save_whole(path: Path, write: Callable[[BinaryIO], object]) -> None:
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        write(file)
    partial.replace(path)
