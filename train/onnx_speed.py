"""Times a checkpoint under ONNX Runtime on one thread, to set beside `kosumi bench`."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from onnxruntime import quantization
from torch import Tensor, nn

from layers import plain_convolution, pointwise
from student import PLANES, Student

SECONDS = 2
Feed = dict[str, NDArray[np.float32]]


class Trunk(nn.Module):
    """Leaves out the planes' unpacking and the dense head, which favours the library."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student

    def forward(self, planes: Tensor) -> Tensor:
        trunk = plain_convolution(self.student.stem, planes)
        for block in self.student.blocks:
            trunk = block(trunk, uses_winograd=False)
        return pointwise(self.student.per_point, pointwise(self.student.head, trunk))


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, feed: Feed) -> None:
        self.feeds = [feed]

    def get_next(self) -> Feed | None:
        return self.feeds.pop() if self.feeds else None


def positions_per_second(model: Path, feed: Feed) -> float:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    session.run(None, feed)
    began, count = time.monotonic(), 0
    while time.monotonic() < began + SECONDS:
        session.run(None, feed)
        count += len(feed["planes"])
    return count / (time.monotonic() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    trunk = Trunk(Student.of(torch.load(parser.parse_args().checkpoint))).eval()
    with tempfile.TemporaryDirectory() as folder:
        floats, integers = Path(folder, "float32.onnx"), Path(folder, "int8.onnx")
        for batch in (1, 16):
            planes = (torch.rand(batch, 9, 9, PLANES) < 0.2).float()
            feed = {"planes": planes.numpy()}
            torch.onnx.export(trunk, (planes,), floats, input_names=["planes"], dynamo=False)
            quantization.quantize_static(
                floats, integers, Calibration(feed), activation_type=quantization.QuantType.QUInt8
            )
            for model in (floats, integers):
                speed = positions_per_second(model, feed)
                print(f"{model.stem}, batches of {batch}: {speed:.0f} positions a second")


if __name__ == "__main__":
    main()
