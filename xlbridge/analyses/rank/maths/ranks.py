"""Ranks within groups, and how far they could be off."""

import numpy as np

from xlbridge.core.arrays import Array

_SAME = 1e-7  # abilities closer than this differ only by rounding


def ranks(values: Array, groups: Array) -> Array:
    """1 for the highest of each group. Equal values share the better rank."""
    return 1 + _above(values, values + _SAME, groups)


def rank_bounds(low: Array, high: Array, groups: Array) -> tuple[Array, Array]:
    """An item is clearly above another if their intervals do not meet."""
    return 1 + _above(low, high, groups), np.bincount(groups)[groups] - _above(-high, -low, groups)


def _above(values: Array, limits: Array, groups: Array) -> Array:
    """For each item, how many values of its group are above its limit."""
    counts = np.empty(len(values), int)
    for members in np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1]):
        counts[members] = len(members) - np.searchsorted(np.sort(values[members]), limits[members], side="right")
    return counts
