"""Rows that belong together, such as one person's. `clusters` numbers them from 0, or is None if each row is alone."""

import numpy as np

from xlbridge.core.arrays import Array


def cluster_count(rows: int, clusters: Array | None) -> int:
    return rows if clusters is None else int(clusters.max()) + 1


def among(clusters: Array | None, rows: Array | slice) -> Array | None:
    """The clusters of some rows, numbered afresh."""
    return None if clusters is None else np.unique_inverse(clusters[rows])[1]


def totals(values: Array, clusters: Array | None) -> Array:
    return values if clusters is None else np.bincount(clusters, values)


def design_effect(values: Array, clusters: Array | None) -> float:
    """How many times the variance of the mean is that of as many independent rows (Kish 1965). At least 1."""
    deviations = values - values.mean()
    if clusters is None or not deviations.any():
        return 1.0
    count = cluster_count(len(values), clusters)
    ratio = (totals(deviations, clusters) ** 2).sum() / (deviations @ deviations)
    return max(float(ratio) * count / max(count - 1, 1), 1.0)


def likeness(values: Array, clusters: Array) -> float:
    """The correlation between two rows of one cluster, from 0 to 1."""
    sizes = np.bincount(clusters)
    companions = sizes @ sizes / len(values) - 1
    return min((design_effect(values, clusters) - 1) / companions, 1.0) if companions else 0.0


def error_of_mean(values: Array, clusters: Array | None) -> float:
    count = cluster_count(len(values), clusters)
    correction = 1 if clusters is None else count / (count - 1)
    return float(np.sqrt(correction * (totals(values - values.mean(), clusters) ** 2).sum()) / len(values))


def degrees_of_freedom(shares: Array) -> float:
    """Satterthwaite's, for a sum to whose variance each row or cluster adds its share. At least 1."""
    shares = shares / shares.max()
    return max(float(shares.sum() ** 2 / (shares @ shares)) - 1, 1.0)
