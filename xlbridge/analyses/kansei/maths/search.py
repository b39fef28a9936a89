"""The best few of all combinations, where a combination's score is the sum of its choices' scores."""

from collections.abc import Sequence

import numpy as np

from xlbridge.core.arrays import Array


def best_sums(scores: Sequence[Array], most: int) -> Array:
    """A row for each of the best combinations, best first, with its choice from each array of `scores`.

    The best combinations begin with the best beginnings, so only `most` of those are kept at each step.
    """
    totals, chosen = np.zeros(1), np.zeros((1, 0), np.intp)
    for own in scores:
        sums = (totals[:, None] + own).ravel()
        kept = np.argsort(-sums.round(10), kind="stable")[:most]
        beginnings, choices = np.divmod(kept, len(own))
        totals, chosen = sums[kept], np.column_stack([chosen[beginnings], choices])
    return chosen
