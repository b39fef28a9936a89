"""Tests of weighted sums of the samples' mean ratings, which must hold for other samples and for other raters.

`weights` has a row a sum and a column a sample. `influence` has a row a sample and a column a rater, and its product
with its transpose is the covariance of the means over panels.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlbridge.core.arrays import Array

_TINY = 1e-9
_POOLING_LEVEL = 0.25  # lenient, since to pool wrongly is the costly mistake
_TASTE_LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Errors:
    """The residuals of a least-squares fit, for units that are independent. `of` is each sample's unit."""

    of: Array
    residuals: Array
    leverages: Array

    def variances(self, weights: Array, values: Array) -> tuple[Array, Array]:
        """Each sum's variance and degrees of freedom, where the noise may differ between the samples' `values`.

        The degrees of freedom are those of equal noise, as a rare value's own estimate is too unsteady to set them.
        A value that is fitted exactly shows nothing of its noise, so a sum that rests on such values gets NaN.
        """
        value_of = values[np.unique(self.of, return_index=True)[1]]
        shares = np.array([np.bincount(value_of, np.bincount(self.of, each) ** 2) for each in weights])
        squares, room = np.bincount(value_of, self.residuals**2), np.bincount(value_of, 1 - self.leverages)
        is_open = room > _TINY
        if not is_open.any():
            return np.full(len(weights), np.nan), np.full(len(weights), np.nan)
        squares, room = np.where(is_open, squares, squares.sum()), np.where(is_open, room, room.sum())
        freedom = shares.sum(axis=1) ** 2 / (shares**2 @ (1 / room))
        is_blind = 2 * shares[:, ~is_open].sum(axis=1) >= (1 - _TINY) * shares.sum(axis=1)
        return np.where(is_blind, np.nan, shares @ (squares / room)), np.minimum(freedom, (1 - self.leverages).sum())


def errors_of(residuals: Array, leverages: Array, designs: Array | None) -> Errors:
    """Samples of one design are one unit if designs seem to have an appeal of their own (a test of lack of fit)."""
    from scipy.special import fdtrc

    apart = Errors(np.arange(len(residuals)), residuals, leverages)
    if designs is None or (sizes := np.bincount(designs)).max() == 1:
        return apart
    pooled = Errors(designs, np.bincount(designs, residuals) / sizes, np.bincount(designs, leverages))
    freedom, repeats = round(len(sizes) - leverages.sum()), len(designs) - len(sizes)
    if not freedom:
        return pooled
    between = sizes @ pooled.residuals**2 / freedom
    within = ((residuals - pooled.residuals[designs]) ** 2).sum() / repeats
    return pooled if fdtrc(freedom, repeats, between / max(within, _TINY)) < _POOLING_LEVEL else apart


@dataclass(frozen=True, eq=False)
class Raters:
    """`basis` has orthonormal columns that span the centred attributes. `freedom` is the number of raters, less one."""

    influence: Array
    basis: Array
    freedom: float

    @cached_property
    def noise(self) -> tuple[float, float]:
        """A mean's variance that is neither the raters' leniency nor their tastes, with its degrees of freedom."""
        left = self.influence - self.influence.mean(axis=0, dtype=float)
        room = len(left) - 1
        if room > self.basis.shape[1]:
            left, room = left - self.basis @ (self.basis.T @ left), room - self.basis.shape[1]
        return float((left**2).sum()) / room, room * self.freedom

    def variances(self, weights: Array) -> tuple[Array, Array]:
        """Each sum's variance over panels, and the part of it that noise alone would give."""
        return ((weights @ self.influence) ** 2).sum(axis=1), (weights**2).sum(axis=1) * self.noise[0]


def p_values(weights: Array, values: Array, means: Array, errors: Errors, raters: Raters) -> Array:
    """Whether each sum is 0, by a quasi-F test.

    It must pass on the samples alone too, since a few residuals may be small by luck.
    """
    from scipy.special import fdtrc

    variances, freedom = _doubts(weights, values, errors, raters)
    sums = weights @ means
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(fdtrc(1, freedom, np.where(np.abs(sums) > _TINY, sums**2, 0) / variances).max(axis=0))


def margins(weights: Array, values: Array, errors: Errors, raters: Raters) -> Array:
    """How far the 95% interval of that test reaches to each side."""
    from scipy.special import stdtrit

    variances, freedom = _doubts(weights, values, errors, raters)
    return np.asarray((stdtrit(freedom, 0.975) * np.sqrt(variances)).max(axis=0))


def _doubts(weights: Array, values: Array, errors: Errors, raters: Raters) -> tuple[Array, Array]:
    """The sums' variances and degrees of freedom: a row for the samples alone, and one with the raters' tastes."""
    with np.errstate(divide="ignore", invalid="ignore"):
        variances, freedom = errors.variances(weights, values)
        over_panels, noise = raters.variances(weights)
        both = variances + over_panels - noise  # each of the two has the noise in it
        doubt = variances**2 / freedom + over_panels**2 / raters.freedom + noise**2 / raters.noise[1]
        cases = [np.minimum(variances, over_panels) > noise, over_panels > variances]
        total = np.select(cases, [both, over_panels], variances)
        total_freedom = np.select(cases, [both**2 / doubt, raters.freedom], freedom)
    return np.array([variances, total]), np.array([freedom, total_freedom])


def p_of_shared_taste(weights: Array, means: Array, raters: Raters) -> Array:
    """Whether each sum is 0 for raters at large. It is 0 where they differ on it no more than their noise explains."""
    from scipy.special import fdtrc

    over_panels, noise = raters.variances(weights)
    with np.errstate(divide="ignore", invalid="ignore"):
        is_disputed = fdtrc(raters.freedom, raters.noise[1], over_panels / noise.clip(min=_TINY)) < _TASTE_LEVEL
        return np.where(is_disputed, fdtrc(1, raters.freedom, (weights @ means) ** 2 / over_panels), 0)
