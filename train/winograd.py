"""Compiles `winograd.c` for this processor and calls it. Arrays are float32, with channels last."""

import ctypes
import math
import os
import shlex
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
CHANNEL_GROUP = 16
CACHE_LINE = 64


@cache
def library(side: int, inputs: int, outputs: int) -> ctypes.PyDLL:
    """A `PyDLL` holds Python's lock, which guards the C code's buffers."""
    if inputs % CHANNEL_GROUP or outputs % CHANNEL_GROUP:
        raise ValueError(f"{inputs} and {outputs} channels are not multiples of {CHANNEL_GROUP}")
    command = shlex.split(os.environ.get("CC", "cc"))
    command += shlex.split(os.environ.get("CFLAGS", "-march=native"))
    command += ["-O2", "-ffp-contract=fast", "-shared", "-fPIC"]
    command += [f"-DSIDE={side}", f"-DINPUTS={inputs}", f"-DOUTPUTS={outputs}"]
    with tempfile.TemporaryDirectory() as folder:
        built = os.path.join(folder, "winograd.so")
        subprocess.run([*command, "-o", built, Path(__file__).with_suffix(".c")], check=True)
        return ctypes.PyDLL(built)


def empty(*shape: int) -> Floats:
    """Starts on a cache line, as NumPy's own arrays may not."""
    size = 4 * math.prod(shape)
    memory = np.empty(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(np.float32).reshape(shape)


def address(array: Floats | None, *shape: int) -> ctypes.c_void_p:
    """The C code trusts every size, so each is checked here."""
    if array is None:
        return ctypes.c_void_p()
    if array.shape != shape or array.dtype != np.float32 or not array.flags.c_contiguous:
        raise ValueError(f"expected contiguous float32 {shape}, not {array.dtype} {array.shape}")
    return array.ctypes.data_as(ctypes.c_void_p)


def convolve(
    x: Floats,
    filters: Floats,
    bias: Floats | None = None,
    skip: Floats | None = None,
    mask: Floats | None = None,
    rectifies: bool = True,
) -> Floats:
    """`convolve` in the C file."""
    (boards, side, _, inputs), outputs = x.shape, filters.shape[-1]
    y = empty(boards, side, side, outputs)
    library(side, inputs, outputs).convolve(
        boards,
        address(x, boards, side, side, inputs),
        address(filters, 3, 3, inputs, outputs),
        address(bias, boards, outputs),
        *(address(array, *y.shape) for array in (skip, mask, y)),
        rectifies,
    )
    return y


def input_slope(x: Floats, filters: Floats, slope: Floats) -> Floats:
    """The slope of `x` in a rectifying `convolve` whose result has `slope`."""
    backwards = np.ascontiguousarray(filters[::-1, ::-1].swapaxes(2, 3))
    return convolve(slope, backwards, mask=x, rectifies=False)


def weight_slopes(x: Floats, slope: Floats) -> tuple[Floats, Floats]:
    """Those of its filters and of its bias."""
    (boards, side, _, inputs), outputs = x.shape, slope.shape[-1]
    of_filters, of_bias = empty(3, 3, inputs, outputs), empty(boards, outputs)
    library(side, inputs, outputs).slopes(
        boards,
        address(x, boards, side, side, inputs),
        address(slope, boards, side, side, outputs),
        *(address(array, *array.shape) for array in (of_filters, of_bias)),
    )
    return of_filters, of_bias
