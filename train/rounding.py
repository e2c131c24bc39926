"""Rounds a layer's weights so that its outputs change least, as GPTQ does (Frantar et al., 2023).

Neighbouring activations are much alike, so errors from rounding to the nearest add up over the
board instead of cancelling.
"""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

LARGEST = 127
# Without it, inputs that are rare in the sample would be given other inputs' errors to carry.
DAMPING = 0.01


def round_weights(weights: Matrix, moments: Matrix) -> tuple[Matrix, Matrix]:
    """Whole weights, by input and then output, and what to add to each output to make up the rest.

    `moments` has the mean product of each two inputs, with a constant 1 as a last input. Each row's
    error is passed on to the rows that are not yet rounded, and at last to that constant's.
    """
    power = moments.diagonal()[:-1]
    order = np.append(np.argsort(-power, kind="stable"), len(weights))
    damped = moments + np.diag(np.append(np.full_like(power, DAMPING * power.mean() + 1e-9), 0))
    carry = np.linalg.cholesky(np.linalg.inv(damped[np.ix_(order, order)]))
    rows = np.vstack([weights, np.zeros(weights.shape[1])])[order]
    whole = np.empty_like(weights)
    for done, row in enumerate(order[:-1]):
        whole[row] = rows[done].round().clip(-LARGEST, LARGEST)
        rows[done:] -= np.outer(carry[done:, done] / carry[done, done], rows[done] - whole[row])
    return whole, rows[-1]
