"""Holds the C code to plain sums. It needs only NumPy."""

import unittest

import numpy as np

import winograd

SHAPES = [(1, 2, 16, 16), (7, 9, 32, 32), (3, 13, 16, 48), (2, 19, 48, 32), (10, 6, 96, 64)]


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
    np.testing.assert_allclose(found, wanted, atol=1e-4 * np.abs(wanted).max(), rtol=0)


class Winograd(unittest.TestCase):
    def test_the_result_is_the_plain_convolution(self):
        for x, filters, bias, skip in cases():
            wanted = plain(x.clip(0), filters) + bias[:, None, None] + skip
            assert_close(winograd.convolve(x, filters, bias, skip), wanted)
            assert_close(winograd.convolve(x, filters, rectifies=False), plain(x, filters))

    def test_the_slopes_are_those_of_the_plain_convolution(self):
        for x, filters, _, slope in cases():
            of_filters, of_bias = winograd.weight_slopes(x, slope)
            assert_close(of_filters, np.einsum("brcihw,brco->hwio", windows(x.clip(0)), slope))
            assert_close(of_bias, slope.sum((1, 2)))
            side = x.shape[1]
            padded = np.zeros((len(x), side + 2, side + 2, x.shape[3]))
            for row, column in np.ndindex(3, 3):
                padded[:, row:, column:][:, :side, :side] += slope @ filters[row, column].T
            assert_close(winograd.input_slope(x, filters, slope), padded[:, 1:-1, 1:-1] * (x > 0))

    def test_threads_give_the_same_answers(self):
        for x, filters, bias, slope in cases():
            wanted = winograd.convolve(x, filters, bias, slope)
            assert_close(winograd.convolve(x, filters, bias, slope, threads=3), wanted)
            shared = winograd.weight_slopes(x, slope, threads=3)
            for found, wanted in zip(shared, winograd.weight_slopes(x, slope), strict=True):
                assert_close(found, wanted)

    def test_arrays_that_do_not_fit_are_refused(self):
        x, filters = np.zeros((2, 9, 9, 16), np.float32), np.zeros((3, 3, 16, 16), np.float32)
        for bad in (x.astype(np.float64), x.swapaxes(1, 2), x[:, :, :8].copy()):
            self.assertRaises(ValueError, winograd.convolve, bad, filters)
        self.assertRaises(ValueError, winograd.convolve, x, filters[..., :8].copy())
