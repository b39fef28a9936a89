"""The chance of each outcome of a comparison whose log-odds are eta.

Davidson's model has P(a) : P(b) : P(tie) = exp(eta / 2) : exp(-eta / 2) : nu. At nu = 0 that is Bradley and Terry's,
and a tie, which adds to the count but not to the lead, is then half a win each.
"""

import numpy as np

from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.core.arrays import Array


def chances(eta: Array, nu: float) -> tuple[Array, Array, Array]:
    """P(a), P(b) and P(tie)."""
    up = np.exp(np.clip(eta, -300, 300) / 2)
    down = 1 / up
    share = 1 / (up + down + nu)
    return up * share, down * share, nu * share


def expected_lead(eta: Array, nu: float) -> Array:
    """P(a) - P(b)."""
    if not nu:
        half = np.asarray(eta * 0.5)
        return np.asarray(np.tanh(half, out=half))
    first, second, _ = chances(eta, nu)
    return np.asarray(first - second)


def log_kernel(eta: Array, lead: Array, count: Array, nu: float) -> Array:
    """Each row's log-likelihood, less the term that does not depend on eta."""
    half = np.abs(eta) / 2
    small = np.exp(-half)
    return np.asarray(lead / 2 * eta - count * (half + np.log1p(small * (small + nu))))


def log_likelihood(rows: Comparisons, eta: Array, nu: float) -> float:
    """Without binomial or multinomial coefficients."""
    return float(log_kernel(eta, rows.lead, rows.count, nu).sum() + (rows.n_ties * np.log(nu) if nu else 0))


def score(rows: Comparisons, eta: Array, nu: float) -> Array:
    """The slope of each row's log-likelihood in eta."""
    return np.asarray((rows.lead - rows.count * expected_lead(eta, nu)) / 2)


def information(count: Array, eta: Array, nu: float) -> Array:
    """Minus the curvature of each row's log-likelihood in eta."""
    if not nu:
        small = np.exp(-np.abs(eta))
        return np.asarray(count * small / (1 + small) ** 2)
    first, second, tie = chances(eta, nu)
    return np.asarray(count * (first * second + tie * (first + second) / 4))


def tie_information(count: Array, eta: Array, nu: float) -> tuple[Array, float]:
    """The information that each row's eta shares with log nu, and that of log nu itself."""
    first, second, tie = chances(eta, nu)
    return count * tie * (second - first) / 2, float(count @ (tie * (first + second)))


def expected_ties(rows: Comparisons, eta: Array, nu: float) -> float:
    return float(rows.count @ chances(eta, nu)[2])


def first_nu(rows: Comparisons) -> float:
    """The nu that explains the ties if all items are equal."""
    return better_nu(rows, 1.0, rows.count.sum() / 3)


def better_nu(rows: Comparisons, nu: float, expected: float) -> float:
    """A step towards the nu at which as many ties are expected as were seen. It stays finite with none, or all."""
    total = rows.count.sum()
    margin = min(0.5, total / 4)
    seen, expected = np.clip([rows.n_ties, expected], margin, total - margin)
    return float(nu * seen / (total - seen) * (total - expected) / expected)
