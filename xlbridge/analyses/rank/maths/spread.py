"""One account of how far the abilities may be off: the model's own, or that of groups of comparisons."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from xlbridge.analyses.rank.maths import algebra
from xlbridge.core.arrays import Z95, Array


@dataclass(frozen=True, eq=False)
class Spread:
    """`variances` has the items first, and may go on with the home advantage and log nu.

    `freedom` has the degrees of freedom of each, or is None where the variances are known and not measured.
    Without a `covariance`, which thousands of items would make too costly, the abilities count as independent.
    """

    variances: Array
    covariance: Array | None = None
    freedom: Array | None = None

    @classmethod
    def of(cls, covariance: Array, freedom: Array | None = None) -> Self:
        return cls(covariance.diagonal(), covariance, freedom)

    @property
    def errors(self) -> Array:
        return algebra.deviations(self.variances)

    @property
    def margins(self) -> Array:
        """Half of each 95% interval."""
        return np.asarray(self.errors * (Z95 if self.freedom is None else special.stdtrit(self.freedom, 0.975)))

    def of_differences(self, strip: slice | Array, size: int) -> Array:
        """The variance of each of these items' difference from each of the `size` items."""
        variances: Array = self.variances[strip, None] + self.variances[:size]
        if self.covariance is not None:
            variances -= 2 * self.covariance[strip, :size]
        return np.maximum(variances, 1e-24, out=variances)

    def plus(self, other: Self, shared: Self, scale: float = 1.0) -> Self:
        """With what `other` holds beyond `shared`, times `scale`: Cameron, Gelbach and Miller's two-way clustering."""
        size = len(self.variances)
        variances = self.variances + scale * (other.variances - shared.variances)[:size]
        covariance = None
        if self.covariance is not None and other.covariance is not None and shared.covariance is not None:
            covariance = self.covariance + scale * (other.covariance - shared.covariance)[:size, :size]
        parts = [
            ((times * each.variances[:size]) ** 2, each.freedom[:size])
            for each, times in ((self, 1.0), (other, scale))
            if each.freedom is not None
        ]
        welch = variances**2 / (sum(square / freedom for square, freedom in parts) + 1e-300)
        return type(self)(variances, covariance, np.clip(welch, np.min([each for _, each in parts], axis=0), 1e6))


def as_normal(t: Array, freedom: Array | float) -> Array:
    """The normal deviate that is as rare as Student's |t|, by Wallace's formula. Where it errs, it errs low."""
    return np.asarray(np.sqrt(freedom * np.log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3))


def chance_of_more(statistic: float, mean: float, variance: float) -> float:
    """The upper tail of the scaled chi-square that has this mean and variance."""
    if mean < 1e-9 or variance < 1e-9 * mean**2:
        return 1.0
    return float(special.chdtrc(2 * mean**2 / variance, 2 * mean * statistic / variance))
