"""Finds the strength of each row of the calibration from handicap matches between its ranks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Stones = NDArray[np.float64]

HANDICAP = 4
# What one stone adds to the logit of a win.
LOGIT_PER_STONE = 0.55
# How far a gap of one stone between two rows is doubted before any game, as a deviation.
DOUBT = 0.35
# No gap shrinks below this share of itself, so the rows stay in order.
LEAST_SHARE = 0.25


class Match(NamedTuple):
    """White gives the handicap to the rank that far below. Ranks are in stones above 1 dan."""

    # The rows' strengths in the calibration that it was played with.
    rows: Stones
    white: int
    wins: float
    games: int


def gaps_below(rank: float, rows: Stones) -> Stones:
    """The share of each gap between two rows that lies below the rank's manner."""
    return np.clip((rank - rows[:-1]) / np.diff(rows), 0, 1)


def fit(matches: list[Match], anchor: float) -> Stones:
    """Least squares, near the first match's rows. Its `anchor` rank keeps its manner."""
    first = matches[0].rows
    gaps = np.diff(first)
    weights = 1 / (DOUBT * np.sqrt(gaps))
    equations, wanted = list(np.diag(weights)), list(weights * gaps)
    for rows, white, wins, games in matches:
        won, lost = wins + 1, games - wins + 1
        weight = LOGIT_PER_STONE / np.sqrt(1 / won + 1 / lost)
        equations.append(weight * (gaps_below(white, rows) - gaps_below(white - HANDICAP, rows)))
        wanted.append(weight * (HANDICAP + np.log(won / lost) / LOGIT_PER_STONE))
    found = np.linalg.lstsq(np.array(equations), np.array(wanted))[0]
    found = np.maximum(found, LEAST_SHARE * gaps)
    return np.concatenate([[0], np.cumsum(found)]) + anchor - gaps_below(anchor, first) @ found
