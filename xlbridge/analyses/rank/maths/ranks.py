"""Ranks within groups."""

import numpy as np

from xlbridge.core.arrays import Array

_SAME = 1e-7  # abilities closer than this differ only by rounding


def ranks(values: Array, groups: Array) -> Array:
    """1 for the highest of each group. A run of values, each the same as the next, shares its best rank."""
    order, places = np.lexsort((-values, groups)), np.arange(len(values))
    is_new_group = np.diff(groups[order], prepend=-1) != 0
    is_new_rank = is_new_group | (np.diff(values[order], prepend=np.inf) < -_SAME)
    found = np.empty(len(values), int)
    found[order] = 1 + np.maximum.accumulate(places * is_new_rank) - np.maximum.accumulate(places * is_new_group)
    return found
