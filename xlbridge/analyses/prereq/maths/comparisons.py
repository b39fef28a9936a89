"""Each segment of the students against all the others."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from xlbridge.core.arrays import Array
from xlbridge.core.significance import holm

_FEWEST = 3


class Compared(NamedTuple):
    """Each is [segment, column]. `p_value` allows for all the comparisons, by Holm's method."""

    students: Array
    mean: Array
    difference: Array
    p_value: Array


def against_others(scores: Array, segment: Array, size: int) -> Compared:
    """`scores` is [student, column], with NaN for none. A negative `segment` is none.

    It is a t-test with the larger of the pooled and Welch's standard error, since a small class may all score alike.
    """
    members = (segment == np.arange(size)[:, None]).astype(float)
    own = [members @ each for each in (~np.isnan(scores), np.nan_to_num(scores), np.nan_to_num(scores) ** 2)]
    counts, sums, squares = (np.stack([each, each.sum(axis=0) - each]) for each in own)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = sums / counts
        within = (squares - sums * means).clip(0)
        freedom = counts.sum(axis=0) - 2
        pooled = within.sum(axis=0) / freedom * (1 / counts).sum(axis=0)
        parts = within / (counts - 1) / counts
        welch = parts.sum(axis=0)
        freedom = np.where(welch > pooled, welch**2 / (parts**2 / (counts - 1)).sum(axis=0), freedom)
        difference = (means[0] - means[1]).round(12)
        p_values = 2 * stdtr(freedom, -np.abs(difference) / np.sqrt(np.maximum(pooled, welch) + 1e-12))
    p_values[counts.min(axis=0) < _FEWEST] = np.nan
    # Of two segments, the second's comparison is the first's over again.
    adjusted = np.tile(holm(p_values[0]), (2, 1)) if size == 2 else holm(p_values.ravel()).reshape(p_values.shape)
    return Compared(counts[0].astype(int), means[0], difference, adjusted)
