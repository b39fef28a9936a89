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
    """Who follows the ranking about as a coin would, and clearly less than the panel does.

    The odds of a rater's answers under guessing against under the fit pass k by chance at most once in k.
    """
    eta = found.log_odds(rows.a, rows.b, None, None)
    fitted = likelihood.log_kernel(found.eta(rows), rows.lead, rows.count, found.nu)
    at_random = likelihood.log_kernel(np.zeros(1), rows.lead, rows.count, found.nu)
    odds = np.bincount(rows.rater, at_random - fitted)
    following = np.bincount(rows.rater, rows.lead * eta) / np.sqrt(np.bincount(rows.rater, rows.count * eta**2) + 1e-12)
    # A true rater's log odds seldom come near that bound, so a quarter of it still keeps to the level.
    return np.asarray((odds > np.log(rows.n_raters / _LEVEL / 4)) & (np.abs(following) < Z95 + 0.5))


def one_sided(rows: Comparisons, found: Fit) -> Array:
    """1 for who nearly always picks the first item, beyond what the items explain; -1 for the second; else 0."""
    eta = found.eta(rows)
    lead, decided = np.bincount(rows.rater, rows.lead), np.bincount(rows.rater, rows.outcomes[:2].sum(axis=0))
    surplus = np.bincount(rows.rater, likelihood.score(rows, eta, found.nu))
    z = surplus / np.sqrt(np.bincount(rows.rater, likelihood.information(rows.count, eta, found.nu)) + 0.25)
    is_extreme = np.abs(lead) >= (2 * _ONE_SIDED - 1) * decided - 1e-9
    return np.asarray(np.sign(lead) * (is_extreme & (z * np.sign(lead) > -special.ndtri(_LEVEL / 2 / rows.n_raters))))
