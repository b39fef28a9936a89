"""The chance that a plain ranking calls the best item clearly ahead, without fitting any simulated study.

The estimated leads are normal, with the sandwich covariance of a balanced schedule. A lead is clear if it passes
both by the model's own error and by the raters' scatter, which is Student's t. All the best item's leads must.
"""

from functools import cached_property
from math import comb, floor

import numpy as np
from scipy import special

from xlbridge.analyses.plan.maths.contest import Contest
from xlbridge.core.arrays import Array, laplacian

_DRAWS, _MOST_RIVALS, _STEPS = 4000, 100, 6


class Power:
    """`clear` is the normal deviate that a lead must pass. Every size has the same draws, so power only grows."""

    def __init__(self, contest: Contest, clear: float, seed: int) -> None:
        self._clear = clear
        self._contest, self._rivals = contest, min(contest.n_items - 1, _MOST_RIVALS)
        self._chances, self._slopes = contest.chances(contest.abilities[:, None] - contest.abilities)
        half = np.random.default_rng(seed).normal(size=(2, _DRAWS // 2, self._rivals))
        self._of_leads, self._of_scatter = np.concatenate([half, -half], axis=1)

    @property
    def losing_share(self) -> float:
        """Of the best item's comparisons."""
        return float(self._chances[1:, 0].mean())

    def of(self, raters: float, each: int) -> float:
        """With so many raters, who judge so many pairs each."""
        size = self._contest.n_items
        leads, modelled, independent, shared = self._moments
        share, degree = each / comb(size, 2), 2 * each / size
        # How many of a rater's pairs have an item in common, beside those of one who judges all pairs.
        overlap = (floor(degree) * (2 * degree - floor(degree) - 1)) / max((size - 1) * (size - 2), 1)
        covariance = (independent / share + shared * overlap / share**2) / raters
        estimates = leads + self._of_leads @ np.linalg.cholesky(covariance).T
        freedom = max(raters * min(degree, 1) - 1, 1)
        # Wilson and Hilferty's chi-square, over its degrees of freedom
        scatter = np.maximum(1 - 2 / (9 * freedom) + self._of_scatter * np.sqrt(2 / (9 * freedom)), 0) ** 3
        by_raters = special.stdtrit(freedom, special.ndtr(self._clear)) * np.sqrt(covariance.diagonal() * scatter)
        by_model = self._clear * np.sqrt(modelled / (share * raters))
        return float((estimates > np.maximum(by_raters, by_model)).all(axis=1).mean())

    @cached_property
    def _moments(self) -> tuple[Array, Array, Array, Array]:
        """The leads over the nearest rivals, and three accounts of their errors after one rater has judged all pairs.

        They are the model's variances, the covariance if each comparison had a rater of its own, and what tastes add.
        """
        abilities = np.zeros(self._contest.n_items)
        for _ in range(_STEPS):
            fitted = special.expit(abilities[:, None] - abilities)
            inverse = np.linalg.inv(laplacian(fitted * (1 - fitted)) + 1 / len(abilities))
            abilities += inverse @ (self._chances - fitted).sum(axis=1)
        rivals = np.arange(1, self._rivals + 1)
        influence = inverse[0] - inverse[rivals]
        tasted = influence @ laplacian(self._slopes)
        shared = tasted @ tasted.T - 2 * influence @ laplacian(self._slopes**2) @ influence.T
        return (
            abilities[0] - abilities[rivals],
            influence[:, 0] - influence[rivals - 1, rivals],
            influence @ laplacian(self._chances * (1 - self._chances)) @ influence.T,
            shared * self._contest.taste,
        )
