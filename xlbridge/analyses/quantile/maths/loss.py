"""The check loss, and the sample quantile that minimises it."""

import numpy as np

from xlbridge.core.arrays import Array


def check_loss(residuals: Array, tau: float | Array) -> Array:
    return np.asarray(residuals * (tau - (residuals < 0)))


def quantile_rank(size: int | Array, tau: float | Array) -> Array:
    """Where the sample quantile stands among `size` sorted values, from 0. The margin is for 10 × 0.3 > 3."""
    return np.asarray(np.maximum(np.ceil(size * tau - 1e-9), 1).astype(np.intp) - 1)


def sample_quantile(values: Array, tau: float) -> float:
    at = int(quantile_rank(len(values), tau))
    return float(np.partition(values, at)[at])


def typical_size(deviations: Array, negligible: float = 0.0) -> float:
    """The median size of the deviations that are not negligible, which neither outliers nor ties can move far."""
    sizes = np.abs(deviations)
    sizes = sizes[sizes > negligible]
    return sample_quantile(sizes, 0.5) if len(sizes) else 0.0
