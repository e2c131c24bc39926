"""Holds the C code to plain sums. It needs only NumPy."""

import unittest

import numpy as np

import winograd

SHAPES = [(1, 2, 32, 32), (7, 9, 32, 32), (3, 13, 32, 96), (3, 19, 64, 32), (10, 6, 96, 64)]


def cases():
    rng = np.random.default_rng(0)
    for boards, side, inputs, outputs in SHAPES:
        shapes = (boards, side, side, inputs), (3, 3, inputs, outputs), (boards, outputs)
        yield [rng.standard_normal(s, np.float32) for s in (*shapes, (boards, side, side, outputs))]


def windows(x):
    padded = np.pad(x.astype(np.float64), [(0, 0), (1, 1), (1, 1), (0, 0)])
    return np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (1, 2))


def plain(x, filters):
    return np.einsum("brcihw,hwio->brco", windows(x), filters, optimize=True)


def assert_close(found, wanted):
    """Rounding to 16 bits leaves errors of a few percent of a typical value at most."""
    assert found.shape == wanted.shape
    assert np.linalg.norm(found - wanted) < 0.03 * np.linalg.norm(wanted)


class Winograd(unittest.TestCase):
    def test_the_result_is_the_plain_convolution(self):
        for x, filters, bias, skip in cases():
            wanted = plain(x.clip(0), filters) + bias[:, None, None] + skip
            assert_close(winograd.convolve(x, filters, bias, skip), wanted)
            assert_close(winograd.convolve(x, filters, rectifies=False), plain(x, filters))

    def test_the_gradients_are_those_of_the_plain_convolution(self):
        for x, filters, _, of_y in cases():
            of_filters, of_bias = winograd.weight_gradients(x, of_y)
            assert_close(of_filters, np.einsum("brcihw,brco->hwio", windows(x.clip(0)), of_y))
            assert_close(of_bias, of_y.sum((1, 2)))
            side = x.shape[1]
            padded = np.zeros((len(x), side + 2, side + 2, x.shape[3]))
            for row, column in np.ndindex(3, 3):
                padded[:, row:, column:][:, :side, :side] += of_y @ filters[row, column].T
            assert_close(winograd.input_gradient(x, filters, of_y), padded[:, 1:-1, 1:-1] * (x > 0))

    def test_threads_give_the_same_answers(self):
        for x, filters, bias, of_y in cases():
            wanted = winograd.convolve(x, filters, bias, of_y)
            assert_close(winograd.convolve(x, filters, bias, of_y, threads=3), wanted)
            shared = winograd.weight_gradients(x, of_y, threads=3)
            for found, wanted in zip(shared, winograd.weight_gradients(x, of_y), strict=True):
                assert_close(found, wanted)

    def test_pooling_and_its_gradient(self):
        for x, _, _, _ in cases():
            active, (pooled, places) = x.clip(0), winograd.pool(x)
            top = active.max((1, 2))
            assert_close(pooled, np.concatenate([active.mean((1, 2)), top], 1))
            of_x = np.zeros_like(x)
            winograd.add_pool_gradient(x, places, np.ones_like(pooled), of_x)
            assert_close(of_x, (x > 0) * (1 / x.shape[1] ** 2 + (x == top[:, None, None])))

    def test_arrays_that_do_not_fit_are_refused(self):
        x, filters = np.zeros((2, 9, 9, 32), np.float32), np.zeros((3, 3, 32, 32), np.float32)
        for bad in (x.astype(np.float64), x.swapaxes(1, 2), x[:, :, :8].copy()):
            self.assertRaises(ValueError, winograd.convolve, bad, filters)
        self.assertRaises(ValueError, winograd.convolve, x, filters[..., :8].copy())
