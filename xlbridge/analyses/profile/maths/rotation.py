"""Rotations of loadings, which have a row a variable. Each gives the matrix to multiply them by."""

import numpy as np

from xlbridge.core.arrays import Array

_MOST_STEPS = 1000
_TOLERANCE = 1e-5  # R's, so that the two stop at the same step
_POWER = 4


def normalised(loadings: Array) -> Array:
    """Kaiser's normalisation: each variable counts alike."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    return np.asarray(loadings / np.where(lengths > 1e-12, lengths, 1))


def varimax(loadings: Array) -> Array:
    """Kaiser (1958): turn the factors so that their squared loadings vary most."""
    rows, turn, best = normalised(loadings), np.eye(loadings.shape[1]), 0.0
    for _ in range(_MOST_STEPS):
        turned = rows @ turn
        left, values, right = np.linalg.svd(rows.T @ (turned**3 - turned * (turned**2).mean(axis=0)))
        if values.sum() < 1e-12:  # every turn is as good
            break
        turn, earlier, best = left @ right, best, values.sum()
        if best < earlier * (1 + _TOLERANCE):
            break
    return turn


def promax(loadings: Array) -> Array:
    """Hendrickson and White (1964): from varimax, let the factors lean towards the fourth powers of their loadings."""
    turn = varimax(loadings)
    turned = loadings @ turn
    lean = np.linalg.lstsq(turned, turned * np.abs(turned) ** (_POWER - 1))[0]
    return np.asarray(turn @ lean * np.linalg.norm(np.linalg.pinv(lean), axis=1))
