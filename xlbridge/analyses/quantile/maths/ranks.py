"""Values as their ranks, which neither units nor outliers change."""

import numpy as np

from xlbridge.core.arrays import Array


def centred_ranks(values: Array) -> Array:
    """Tied values share their rank, and a missing one has the middle rank, 0."""
    is_known, ranks = ~np.isnan(values), np.zeros(len(values))
    _, places, counts = np.unique(values[is_known], return_inverse=True, return_counts=True)
    ranks[is_known] = (np.cumsum(counts) - counts / 2)[places] - len(places) / 2
    return ranks
