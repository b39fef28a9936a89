"""Raters whose answers look like guesses, or who keep to one side."""

import numpy as np
from scipy import special

from xlbridge.analyses.rank.maths import likelihood
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.analyses.rank.maths.model import Fit
from xlbridge.core.arrays import Z95, Array

_LEVEL = 0.05  # of naming anyone in a panel of careful raters
_ONE_SIDED = 0.9


def guessing(rows: Comparisons, found: Fit) -> Array:
    """Who agrees with the others not clearly more than a coin would, though they compared enough to show it.

    Nobody is named unless the answers of one of them are far likelier as guesses than as the panel's.
    """
    assert found.spread and found.spread.covariance is not None
    covariance, variances, fitted = found.spread.covariance, found.spread.variances, found.eta(rows)
    of_rows = variances[rows.a] + variances[rows.b] - 2 * covariance[rows.a, rows.b]
    # Each row is judged by the abilities as they would be without it.
    eta = found.log_odds(rows.a, rows.b, None, None) - of_rows * likelihood.score(rows, fitted, found.nu)
    advantage = 0 * eta if rows.home is None else found.estimates.home * rows.home
    at_random, as_the_panel = (
        likelihood.log_kernel(each, rows.lead, rows.count, found.nu) for each in (advantage, advantage + eta)
    )
    scale = np.sqrt(np.bincount(rows.rater, rows.outcomes[:2].sum(axis=0) * eta**2) + 1e-12)
    following = np.bincount(rows.rater, rows.lead * eta) / scale
    expected = np.bincount(rows.rater, rows.count * likelihood.expected_lead(eta, found.nu) * eta) / scale
    is_like_a_coin = (np.abs(following) < Z95) & (expected > Z95)
    odds = np.exp(np.minimum(np.bincount(rows.rater, at_random - as_the_panel), 50))
    # Among careful raters each of these odds has a mean of 1, so their mean passes 20 at most once in 20.
    return np.asarray(is_like_a_coin & ((odds * is_like_a_coin).mean() > 1 / _LEVEL) & (odds > _LEVEL))


def one_sided(rows: Comparisons, found: Fit) -> Array:
    """1 for who nearly always picks the first item, beyond what the items explain; -1 for the second; else 0."""
    eta = found.eta(rows)
    lead, decided = np.bincount(rows.rater, rows.lead), np.bincount(rows.rater, rows.outcomes[:2].sum(axis=0))
    surplus = np.bincount(rows.rater, likelihood.score(rows, eta, found.nu))
    z = surplus / np.sqrt(np.bincount(rows.rater, likelihood.information(rows.count, eta, found.nu)) + 0.25)
    is_extreme = np.abs(lead) >= (2 * _ONE_SIDED - 1) * decided - 1e-9
    return np.asarray(np.sign(lead) * (is_extreme & (z * np.sign(lead) > -special.ndtri(_LEVEL / 2 / rows.n_raters))))
