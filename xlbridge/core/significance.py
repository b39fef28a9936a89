"""What several tests need: the tail of F, and an allowance for how many tests there are."""

import numpy as np

from xlbridge.core.arrays import Array

LEVEL = 0.05


def f_tail(ratio: Array, upper: Array, lower: Array) -> Array:
    """The p-value of F ratios with these degrees of freedom. NaN stays NaN."""
    if np.isnan(ratio).all():
        return np.full(ratio.shape, np.nan)
    from scipy.special import fdtrc

    return np.asarray(fdtrc(upper, lower, ratio))


def holm(p: Array, unlisted: int = 0) -> Array:
    """Holm's adjusted p-values. NaN is no test. So many `unlisted` tests count too, as if they had failed."""
    tests = np.count_nonzero(~np.isnan(p))
    order = np.argsort(p, kind="stable")[:tests]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * (unlisted + np.arange(tests, 0, -1))).clip(max=1)
    return adjusted
