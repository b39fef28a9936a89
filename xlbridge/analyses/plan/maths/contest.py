"""The items that a study is planned for: how far apart they are, and how much the raters disagree about them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from xlbridge.core.arrays import Array

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)
_STEPS = 30


@dataclass(frozen=True)
class Contest:
    """The best item leads the second by `difference`, and the rest lie evenly over `spread` from the second down.

    Both are in log-odds among all raters, as the plain ranking shows them. Each rater adds to each item a taste of
    their own, with the variance `taste`.
    """

    n_items: int
    difference: float
    spread: float
    taste: float

    @cached_property
    def abilities(self) -> Array:
        """As the average rater sees them, best first. Tastes blur a lead, so these lie further apart."""
        lead, wanted = np.array(self.difference), special.expit(self.difference)
        for _ in range(_STEPS):
            chance, slope = self.chances(lead)
            lead = lead + (wanted - chance) / slope
        among_all = np.append(self.difference, np.linspace(0, -self.spread, self.n_items - 1))
        return np.asarray(among_all * lead / self.difference)

    def chances(self, leads: Array) -> tuple[Array, Array]:
        """The chance of a win among all raters, and how fast it grows with the lead."""
        chance, slope = np.zeros((2, *leads.shape))
        for node, weight in zip(_NODES * np.sqrt(2 * self.taste), _WEIGHTS / _WEIGHTS.sum(), strict=True):
            own = special.expit(leads + node)
            chance, slope = chance + weight * own, slope + weight * own * (1 - own)
        return chance, slope
