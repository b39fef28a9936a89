"""Horn's (1965) parallel analysis: how large the eigenvalues of unrelated variables grow by chance."""

import numpy as np

from xlbridge.core.arrays import Array

_SHARE = 0.95
_MOST_DRAWS, _FEWEST_DRAWS = 500, 60
_WORK = 2e8  # in units of variables cubed
_CELLS_AT_ONCE = 2_000_000


def by_chance(cases: int, variables: int, seed: int) -> Array:
    """The 95th percentile of each eigenvalue of the correlations of normal noise, the largest first."""
    random, rank = np.random.default_rng(seed), min(cases - 1, variables)
    draws = int(np.clip(_WORK / (rank**2 * variables), _FEWEST_DRAWS, _MOST_DRAWS))
    step = max(_CELLS_AT_ONCE // (rank * variables), 1)
    parts = [_eigenvalues(random, min(step, draws - done), cases - 1, variables) for done in range(0, draws, step)]
    return np.asarray(np.sort(np.concatenate(parts), axis=0)[round(_SHARE * draws) - 1, ::-1])


def _eigenvalues(random: np.random.Generator, draws: int, freedom: int, variables: int) -> Array:
    """Bartlett's decomposition draws the triangular factor of the noise, so the work does not grow with the cases."""
    steps = np.arange(min(freedom, variables))
    factor = np.triu(random.standard_normal((draws, len(steps), variables)), 1)
    factor[:, steps, steps] = np.sqrt(random.chisquare(freedom - steps, (draws, len(steps))))
    factor /= np.linalg.norm(factor, axis=1, keepdims=True)
    return np.asarray(np.linalg.eigvalsh(factor @ factor.transpose(0, 2, 1)))


def beyond_chance(eigenvalues: Array, chance: Array) -> int:
    """How many eigenvalues are larger than chance, up to the first that is not."""
    return int(np.argmin([*(eigenvalues > chance[: len(eigenvalues)]), False]))
