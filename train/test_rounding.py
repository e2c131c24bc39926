import unittest

import numpy as np

from rounding import LARGEST, round_weights


def moments_of(inputs):
    extended = np.hstack([inputs, np.ones((len(inputs), 1))])
    return extended.T @ extended / len(inputs)


class Rounding(unittest.TestCase):
    def setUp(self):
        self.rng = np.random.default_rng(1)
        self.mix = self.rng.normal(size=(6, 72))
        self.weights = self.rng.uniform(-LARGEST, LARGEST, size=(72, 16))

    def alike_inputs(self):
        noise = self.rng.normal(size=(4000, 72)) / 5
        return np.maximum(self.rng.normal(size=(4000, 6)) @ self.mix + noise + 1, 0)

    def test_new_inputs_see_less_error_than_from_the_nearest_weights(self):
        whole, rest = round_weights(self.weights, moments_of(self.alike_inputs()))
        inputs = self.alike_inputs()
        error = inputs @ (whole - self.weights) + rest
        nearest = inputs @ (self.weights.round() - self.weights)
        self.assertLess(np.abs(error).mean(), np.abs(nearest).mean() / 2)

    def test_the_sample_has_no_mean_error(self):
        inputs = self.alike_inputs()
        whole, rest = round_weights(self.weights, moments_of(inputs))
        np.testing.assert_allclose((inputs @ (whole - self.weights) + rest).mean(0), 0, atol=1e-6)

    def test_weights_fit_a_byte(self):
        edge = np.sign(self.weights) * (LARGEST - self.rng.uniform(size=self.weights.shape))
        whole, _ = round_weights(edge, moments_of(self.alike_inputs()))
        np.testing.assert_array_equal(whole, whole.astype(np.int8))
        self.assertEqual(np.abs(whole).max(), LARGEST)

    def test_inputs_that_never_came_get_the_nearest_weights(self):
        whole, rest = round_weights(self.weights, moments_of(np.zeros((5, 72))))
        np.testing.assert_array_equal(whole, self.weights.round())
        np.testing.assert_array_equal(rest, 0)
