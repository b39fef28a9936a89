"""How far a prediction may be from the mean rating that raters at large would give to a new sample.

It errs in three ways: the scores are estimates, the raters are a few of many, and a sample has an appeal of its own
that no attribute explains. Each function gives the half-width of a 95% interval.
"""

import numpy as np

from xlbridge.analyses.kansei.maths.contrasts import Errors, Raters
from xlbridge.analyses.kansei.maths.ridge import Ridge
from xlbridge.core.arrays import Z95, Array

_TINY = 1e-12
_MOST_DOUBT = 3  # chosen by simulation
_STEPS = (np.arange(24) + 0.5) / 24


def of_least_squares(shares: Array, residuals: Array, errors: Errors, raters: Raters) -> Array:
    """`shares` has each prediction's weights on the samples. The appeal is the residuals' variance less the raters'."""
    from scipy.special import stdtrit

    freedom = float((1 - errors.leverages).sum())
    if freedom < 0.5:
        return np.full(len(shares), np.inf)
    sizes = np.bincount(errors.of)
    between, noise = errors.residuals @ errors.residuals / freedom, raters.noise[0]
    appeal = max(between - noise * np.mean(1 / sizes), 0)
    within = 0.0
    if repeats := len(residuals) - len(sizes):
        scatter = ((residuals - errors.residuals[errors.of]) ** 2).sum() / repeats
        within = max(scatter - noise, 0) * (1 - np.mean(1 / sizes))
    by_unit = np.zeros((len(sizes), len(shares)))
    np.add.at(by_unit, errors.of, shares.T)
    reach, of_raters = 1 + (by_unit**2).sum(axis=0), raters.variances(shares)[0]
    total = appeal * reach + within + of_raters
    # Satterthwaite's degrees of freedom. An appeal cannot be below 0, so a small one is less in doubt than he has it.
    doubt = (min(between, _MOST_DOUBT * appeal) * reach) ** 2 / freedom + of_raters**2 / max(raters.freedom, 1)
    return np.asarray(stdtrit((total**2 / doubt.clip(min=_TINY)).clip(min=1), 0.975) * np.sqrt(total))


def of_ridge(fit: Ridge, rows: Array, raters: Raters) -> Array:
    """A shrunken fit is biased, so its error is taken from the model in which the weights are normal draws.

    The samples say little of how large the weights and the appeal are, so it is averaged over both by their likelihood.
    """
    spread, size, squares = fit.centred.std(ddof=1) + _TINY, len(fit.ratings), fit.strengths**2
    appeals, explained = (each.ravel() for each in np.meshgrid((spread * _STEPS**1.5) ** 2, (2 * spread * _STEPS) ** 2))
    priors, unexplained = explained * (size - 1) / squares.sum(), appeals + raters.noise[0]

    projected = fit.centred @ fit.left
    variances = unexplained[:, None] + priors[:, None] * squares
    rest = max(fit.centred @ fit.centred - projected @ projected, 0)
    deviances = (np.log(variances) + projected**2 / variances).sum(axis=1)
    deviances += fit.freedom * np.log(unexplained) + rest / unexplained
    chances = np.exp((deviances.min() - deviances) / 2)
    chances /= chances.sum()

    centred = rows - fit.centre
    along, gains = centred @ fit.right.T, priors[:, None] * fit.strengths / variances
    misses = gains * projected - fit.right @ fit.weights
    bias = ((along @ (misses.T * chances @ misses)) * along).sum(axis=1)
    unknown = chances @ priors * (centred**2).sum(axis=1) - along**2 @ (chances * priors @ gains * fit.strengths)
    over_panels, noise = raters.variances(fit.shares(rows))
    tastes = (over_panels - noise).clip(min=0)
    return np.asarray(Z95 * np.sqrt(bias + unknown.clip(min=0) + tastes + chances @ (appeals + unexplained / size)))
