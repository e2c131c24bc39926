"""Fits calibrations whose true strengths are known. It needs only NumPy."""

import unittest

import numpy as np

from calibration_fit import HANDICAP, LOGIT_PER_STONE, Match, Stones, fit

ROWS = np.array([-18.0, -14, -11, -8, -7, -6, -5, -4, -2, 1])
# Strength stands nearly still from the fourth row to the sixth, and then leaps.
TRUTH = np.array([-19.0, -15, -10.5, -8, -7.7, -7.4, -5, -3, -1.5, 1.5])
WHITES = (-13, -9, -5, -1)


def chance(rows: Stones, white: int) -> float:
    lead = np.interp(white, rows, TRUTH) - np.interp(white - HANDICAP, rows, TRUTH)
    return float(1 / (1 + np.exp(LOGIT_PER_STONE * (HANDICAP - lead))))


def play(rows: Stones, games: int) -> list[Match]:
    return [Match(rows, it, games * chance(rows, it), games) for it in WHITES]


class FitTest(unittest.TestCase):
    def test_even_results_move_nothing(self) -> None:
        matches = [Match(ROWS, it, 50, 100) for it in WHITES]
        np.testing.assert_allclose(fit(matches, -8), ROWS)

    def test_rounds_together_make_every_pair_even(self) -> None:
        rows, matches = ROWS, list[Match]()
        self.assertGreater(max(abs(chance(rows, it) - 0.5) for it in WHITES), 0.08)
        for _ in range(3):
            matches += play(rows, 200)
            rows = fit(matches, -8)
        self.assertLess(max(abs(chance(rows, it) - 0.5) for it in WHITES), 0.03)
        self.assertAlmostEqual(rows[3], -8)

    def test_a_short_match_moves_less_than_a_long_one(self) -> None:
        short, long = (fit([Match(ROWS, -1, 0.7 * it, it)], -8)[-1] for it in (10, 1000))
        self.assertLess(short - ROWS[-1], (long - ROWS[-1]) / 2)

    def test_rows_stay_in_order_after_a_rout(self) -> None:
        rows = fit([Match(ROWS, -5, 10, 1000)], -8)
        self.assertTrue((np.diff(rows) > 0.2).all())
