"""Student's t without scipy, whose import takes longer than a small regression does."""

from functools import lru_cache
from math import exp, lgamma, log, log1p, pi
from statistics import NormalDist

import numpy as np

# Takahasi and Mori's (1974) rule for an integral from 0 to infinity, which suits both thin and heavy tails.
_STEP = 1 / 16
_GRID = np.arange(-64, 65) * _STEP
_NODES = np.exp(pi / 2 * np.sinh(_GRID))
_WEIGHTS = _STEP * pi / 2 * np.cosh(_GRID) * _NODES


@lru_cache(maxsize=64)
def critical_value(chance: float, degrees: float) -> float:
    """The value that Student's t exceeds with this chance, which is below a half. `degrees` is at least 1.

    It is found by Newton's method, on the logarithms of both the value and the tail.
    """
    power = (degrees + 1) / 2
    log_peak = lgamma(power) - lgamma(degrees / 2) - log(pi * degrees) / 2
    value = -NormalDist().inv_cdf(chance)
    for _ in range(50):
        drop = log1p(value**2 / degrees)
        further_drops = np.log1p((value * (1 + _NODES)) ** 2 / degrees) - drop
        ratio = float(_WEIGHTS @ np.exp(-power * further_drops))  # of the tail to the value times its density
        log_tail = log_peak - power * drop + log(value * ratio)
        step = (log_tail - log(chance)) * ratio
        value *= exp(step)
        if abs(step) < 1e-7:
            break
    return value
