"""What the mixed model's errors gain because its raters are a sample, and another panel would have other tastes."""

import numpy as np

from xlbridge.analyses.rank.maths import algebra
from xlbridge.analyses.rank.maths.posterior import Posterior
from xlbridge.core.arrays import Array


def panel_variance(posterior: Posterior, first_trait: int) -> Array:
    """The covariance of the mean taste among panels of this size: from their traits, and from their own slopes."""
    design = posterior.design
    traits, effects, p = design.w[:, first_trait:], posterior.effects[first_trait:], design.x.shape[1]
    (n_raters, q), start = traits.shape, design.n_own + p * first_trait
    among = traits.T @ traits / max(n_raters - 1, 1)
    unsure = np.tensordot(among, posterior.covariance[start:, start:].reshape(q, p, q, p), ((0, 1), (0, 2)))
    return np.asarray((effects.T @ among @ effects + unsure + posterior.slope_variance * np.eye(p)) / n_raters)


def influences(posterior: Posterior, residuals: Array, first_trait: int) -> tuple[Array, Array, Array]:
    """How far each rater moves `own`, the mean taste, and the traits' effects. Each has a line a rater.

    A rater moves the mean taste by what their traits predict as well as by what these leave over. So the sum of the
    squares holds all the tastes, whichever of them the model has terms for.
    """
    design = posterior.design
    (n_raters, q), n_own, p = design.w.shape, design.n_own, design.x.shape[1]
    table = design.table(residuals)
    pulls = table @ design.x
    moves = np.empty((n_raters, design.size))
    for strip in algebra.strips(n_raters):
        scores = (design.w[strip, :, None] * pulls[strip, None, :]).reshape(len(table[strip]), q * p)
        moves[strip] = np.hstack([table[strip], scores]) @ posterior.covariance
    moves -= moves.mean(axis=0)
    own, effects = design.split(moves)
    taste = design.w[:, first_trait:] @ posterior.effects[first_trait:] / n_raters
    # The mean of the raters' own slopes is a fixed multiple of the effect that they share.
    if first_trait:
        taste += effects[:, 0] * (1 + posterior.slope_variance / n_raters / posterior.variances[n_own])
    else:
        taste += own @ design.x * posterior.slope_variance / n_raters / posterior.variances[0]
    return own, taste, effects[:, first_trait:]


def freedom(posterior: Posterior, weight: Array) -> Array:
    """For each item, one less than the number of raters who count. The busier a rater, the less more answers add."""
    rows = posterior.design.rows
    information = np.bincount(rows.rater, weight, rows.n_raters) * 2 / rows.n_items
    taste = posterior.slope_variance * posterior.design.features.var(axis=0).sum()
    counts = information / (1 + taste * information)
    return np.full(rows.n_items, max(counts.sum() ** 2 / (counts @ counts + 1e-300) - 1, 1))
