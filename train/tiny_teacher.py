"""Small KataGo model files with seeded random weights, for the tests."""

import math

import numpy as np

CHANNELS = 16
HEADS, HEAD_WIDTH = 4, 8


class TinyTeacher:
    """Of model version 15. Its one bottleneck holds a transformer's blocks, or convolutions."""

    def __init__(self, is_transformer: bool) -> None:
        self.rng, self.data = np.random.default_rng(1), bytearray()
        self.words("tiny", 15, 22, 19, 20, 20, 20, 20, 40, 0.25, 30, *[0] * 8)
        self.words("trunk", 2, *[CHANNELS] * 5, *[0] * 6)
        self.filters(3, inputs=22)
        self.dense(19, CHANNELS)
        self.residual_block(is_pooled=True)
        self.words("nested_bottleneck_block", "name", 2 if is_transformer else 1)
        self.activation()
        self.filters(1)
        if is_transformer:
            self.transformer_blocks()
        else:
            self.residual_block(is_pooled=False)
        self.activation()
        self.filters(1)
        self.activation()
        self.heads()

    def words(self, *words: object) -> None:
        self.data += "".join(f"{word}\n" for word in words).encode()

    def numbers(self, count: int, mean: float = 0.0, deviation: float = 0.1) -> None:
        numbers = self.rng.normal(mean, deviation, count)
        self.data += b"@BIN@" + numbers.astype("<f4").tobytes() + b"\n"

    def filters(self, width: int, inputs: int = CHANNELS, outputs: int = CHANNELS) -> None:
        self.words("name", width, width, inputs, outputs, 1, 1)
        self.numbers(width * width * inputs * outputs, deviation=1.5 / width / math.sqrt(inputs))

    def dense(self, inputs: int, outputs: int, has_bias: bool = False) -> None:
        self.words("name", inputs, outputs)
        self.numbers(inputs * outputs, deviation=1 / math.sqrt(inputs))
        if has_bias:
            self.words("name", outputs)
            self.numbers(outputs)

    def activation(self) -> None:
        self.words("name", CHANNELS, 1e-5, 1, 1)
        for mean in (0, 1, 1, 0):
            self.numbers(CHANNELS, mean)
        self.words("name", "ACTIVATION_MISH")

    def branch(self, width: int, is_pooled: bool) -> None:
        self.filters(width)
        if is_pooled:
            self.filters(width)
            self.activation()
            self.dense(3 * CHANNELS, CHANNELS)
        self.activation()

    def residual_block(self, is_pooled: bool) -> None:
        self.words("gpool_block" if is_pooled else "ordinary_block", "name")
        self.activation()
        self.branch(3, is_pooled)
        self.filters(3)

    def transformer_blocks(self) -> None:
        key_heads, norm = HEADS // 2, ("name", CHANNELS, 1e-6)
        self.words("transformer_attention_block", "name", HEADS, key_heads)
        self.words(HEAD_WIDTH, HEAD_WIDTH, 1, 0, *norm)
        self.numbers(CHANNELS, 1)
        for heads in (HEADS, key_heads, key_heads):
            self.dense(CHANNELS, heads * HEAD_WIDTH)
        self.dense(HEADS * HEAD_WIDTH, CHANNELS)
        self.words("name", 100, "transformer_ffn_block", "name", CHANNELS, CHANNELS, 1, *norm)
        self.numbers(CHANNELS, 1)
        for _ in range(3):
            self.dense(CHANNELS, CHANNELS)

    def heads(self) -> None:
        self.words("policy")
        self.branch(1, is_pooled=True)
        self.filters(1, outputs=2)
        self.hidden_layer()
        self.dense(CHANNELS, 2)
        self.words("value")
        self.branch(1, is_pooled=False)
        self.hidden_layer()
        for outputs in (3, 6):
            self.dense(CHANNELS, outputs, has_bias=True)
        self.filters(1, outputs=1)

    def hidden_layer(self) -> None:
        self.dense(3 * CHANNELS, CHANNELS, has_bias=True)
        self.words("name", "ACTIVATION_MISH")
