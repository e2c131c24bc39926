"""Compiles `winograd.c` for this processor and calls it. Arrays are float32, with channels last."""

import ctypes
import math
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Result = TypeVar("Result")
CHANNEL_GROUP = 32
CACHE_LINE = 64
ALL = slice(None)


@cache
def library(side: int, inputs: int, outputs: int) -> ctypes.CDLL:
    if inputs % CHANNEL_GROUP or outputs % CHANNEL_GROUP:
        raise ValueError(f"{inputs} and {outputs} channels are not multiples of {CHANNEL_GROUP}")
    command = shlex.split(os.environ.get("CC", "cc"))
    command += shlex.split(os.environ.get("CFLAGS", "-march=native"))
    command += ["-O2", "-ffp-contract=fast", "-fno-math-errno", "-shared", "-fPIC"]
    command += [f"-DSIDE={side}", f"-DINPUTS={inputs}", f"-DOUTPUTS={outputs}"]
    with tempfile.TemporaryDirectory() as folder:
        built = os.path.join(folder, "winograd.so")
        subprocess.run([*command, "-o", built, Path(__file__).with_suffix(".c")], check=True)
        return ctypes.CDLL(built)


def empty(*shape: int) -> Floats:
    """Starts on a cache line, as NumPy's own arrays may not."""
    size = 4 * math.prod(shape)
    memory = np.empty(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(np.float32).reshape(shape)


def address(array: Floats | None, *shape: int, rows: slice = ALL) -> ctypes.c_void_p:
    """The C code trusts every size, so each is checked here."""
    if array is None:
        return ctypes.c_void_p()
    if array.shape != shape or array.dtype != np.float32 or not array.flags.c_contiguous:
        raise ValueError(f"expected contiguous float32 {shape}, not {array.dtype} {array.shape}")
    return array[rows].ctypes.data_as(ctypes.c_void_p)


@cache
def workers(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)


def share_out(work: Callable[[int, slice], Result], boards: int, threads: int) -> list[Result]:
    """Gives each thread a count of boards, and their rows."""
    if threads == 1:
        return [work(boards, slice(boards))]
    parts = pairwise(boards * thread // threads for thread in range(threads + 1))
    jobs = [workers(threads).submit(work, end - first, slice(first, end)) for first, end in parts]
    return [job.result() for job in jobs]


def convolve(
    x: Floats,
    filters: Floats,
    bias: Floats | None = None,
    skip: Floats | None = None,
    mask: Floats | None = None,
    rectifies: bool = True,
    threads: int = 1,
) -> Floats:
    """`convolve` in the C file."""
    (boards, side, _, inputs), outputs = x.shape, filters.shape[-1]
    y = empty(boards, side, side, outputs)
    compiled = library(side, inputs, outputs)

    def work(count: int, rows: slice) -> None:
        compiled.convolve(
            count,
            address(x, boards, side, side, inputs, rows=rows),
            address(filters, 3, 3, inputs, outputs),
            address(bias, boards, outputs, rows=rows),
            *(address(array, *y.shape, rows=rows) for array in (skip, mask, y)),
            rectifies,
        )

    share_out(work, boards, threads)
    return y


def input_gradient(
    x: Floats, filters: Floats, of_y: Floats, skip: Floats | None = None, threads: int = 1
) -> Floats:
    """The gradient of `x` in a rectifying `convolve` whose result has `of_y`, plus `skip`."""
    backwards = np.ascontiguousarray(filters[::-1, ::-1].swapaxes(2, 3))
    return convolve(of_y, backwards, skip=skip, mask=x, rectifies=False, threads=threads)


def weight_gradients(x: Floats, of_y: Floats, threads: int = 1) -> tuple[Floats, Floats]:
    """Those of its filters and of its bias."""
    (boards, side, _, inputs), outputs = x.shape, of_y.shape[-1]
    of_bias = empty(boards, outputs)
    compiled = library(side, inputs, outputs)

    def work(count: int, rows: slice) -> Floats:
        of_filters = empty(3, 3, inputs, outputs)
        compiled.gradients(
            count,
            address(x, boards, side, side, inputs, rows=rows),
            address(of_y, boards, side, side, outputs, rows=rows),
            address(of_filters, *of_filters.shape),
            address(of_bias, *of_bias.shape, rows=rows),
        )
        return of_filters

    first, *others = share_out(work, boards, threads)
    return sum(others, first), of_bias


def pool(x: Floats) -> tuple[Floats, Floats]:
    """`pool` in the C file. The places are only for `add_pool_gradient` to read."""
    boards, side, _, channels = x.shape
    pooled, places = empty(boards, 2 * channels), empty(boards, channels)
    arrays = address(x, boards, side, side, channels), address(pooled, *pooled.shape)
    library(side, channels, channels).pool(boards, *arrays, address(places, *places.shape))
    return pooled, places


def add_pool_gradient(x: Floats, places: Floats, of_pooled: Floats, of_x: Floats) -> None:
    boards, side, _, channels = x.shape
    library(side, channels, channels).add_pool_gradient(
        boards,
        address(x, boards, side, side, channels),
        address(places, boards, channels),
        address(of_pooled, boards, 2 * channels),
        address(of_x, *x.shape),
    )
