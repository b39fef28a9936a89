"""Readiness curves: a student of ability t is ready for a component with the chance sigmoid(slope * t + ease).

Ability is standard normal, on the points of `ABILITY`. Arrays run over [..., ability, student].
"""

import numpy as np

from xlbridge.core.arrays import Array

ABILITY = np.linspace(-2.75, 2.75, 11, dtype=np.float32)
USUAL = np.array([1.0, 0.5])
STEEPEST = 6.0

BASIS = np.stack([ABILITY, np.ones_like(ABILITY)])
# A weak normal prior around the usual curve settles what a small class leaves open.
_PRECISION = np.array([1 / 2**2, 1 / 4**2])
_EASIEST = 12.0
_LONGEST_STEP = 1.0
_SETTLED = 0.05
_MOST_STEPS = 12


def sigmoid(log_odds: Array) -> Array:
    chance: Array = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    return chance


def readiness(curves: Array) -> Array:
    """[..., ability] for curves given as [..., (slope, ease)]. It keeps clear of 0 and 1, for single precision."""
    return sigmoid((curves @ BASIS).clip(-9, 9).astype(np.float32))


def likelihood_and_scores(weights: Array, curves: Array) -> tuple[Array, Array]:
    """Each student's likelihood, 1 + the sum over ability of weight * readiness, and the gradient of its log."""
    ready = readiness(curves)[..., None, :]
    sums = np.concatenate([ready, ready * (1 - ready) * BASIS], axis=-2) @ weights
    likelihood = 1 + sums[..., 0, :]
    return likelihood, sums[..., 1:, :] / likelihood[..., None, :]


def step(scores: Array, curves: Array, steepest: float) -> tuple[Array, Array]:
    """The curves after one step of Fisher scoring, and the rise in log-likelihood that the step promises."""
    lowest, highest = (0, -_EASIEST), (steepest, _EASIEST)
    gradient = scores.sum(axis=-1) - _PRECISION * (curves - USUAL)
    information = scores @ scores.swapaxes(-1, -2) + np.diag(_PRECISION)
    is_held = ((curves >= highest) & (gradient > 0)) | ((curves <= lowest) & (gradient < 0))
    move = np.linalg.solve(information + 1e9 * is_held[..., None] * np.eye(2), gradient[..., None])[..., 0]
    shortened = move / np.maximum(np.abs(move).max(axis=-1, keepdims=True) / _LONGEST_STEP, 1)
    return (curves + shortened).clip(lowest, highest), (move * gradient).sum(axis=-1) / 2


def fit(weights: Array, curves: Array, steepest: float = STEEPEST) -> tuple[Array, Array]:
    """The best curve for each block of `weights`, starting from `curves`, and its log-likelihood."""
    curves = best_curves = np.broadcast_to(curves, (*weights.shape[:-2], 2))
    best = np.full(weights.shape[:-2], -np.inf)
    for _ in range(_MOST_STEPS):
        likelihood, scores = likelihood_and_scores(weights, curves)
        reached = np.log(likelihood).sum(axis=-1, dtype=float) - (curves - USUAL) ** 2 @ _PRECISION / 2
        has_risen = (reached >= best - _SETTLED)[..., None]
        best, best_curves = np.maximum(reached, best), np.where(has_risen, curves, best_curves)
        stepped, promised = step(scores, curves, steepest)
        if has_risen.all() and promised.max() < _SETTLED:
            break
        curves = np.where(has_risen, stepped, (curves + best_curves) / 2)
    return best_curves, best
