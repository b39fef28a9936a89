"""Nodes whose model is a linear quantile regression.

A cut costs two regressions here, so a few are tried across the range, and the search then closes in on the best.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xlbridge.analyses.quantile.maths.batches import Batch, batches
from xlbridge.analyses.quantile.maths.leaves import TIE, Fitted, Plan, signs
from xlbridge.analyses.quantile.maths.linear import Regression, tie_breakers, tilted, with_intercept
from xlbridge.analyses.quantile.maths.loss import check_loss, sample_quantile, typical_size, weighted, weights_of
from xlbridge.analyses.quantile.maths.orderings import FEW_LEVELS, Ordering
from xlbridge.analyses.quantile.maths.predictors import Predictors, Term, mean_filled
from xlbridge.analyses.quantile.maths.simplex import descend
from xlbridge.analyses.quantile.maths.tree import LeafModel
from xlbridge.analyses.quantile.maths.whitening import whiten
from xlbridge.core.arrays import Array

_FIRST_CUTS = 7
_MOST_ROWS_STACKED = 10_000
_CLEAR = 20  # in mean losses of one row


class _Solved(NamedTuple):
    members: list[int]
    batch: Batch
    coefficients: Array
    means: Array
    residuals: Array
    losses: list[float]


class LinearLeaves:
    """`variables` are all that any plan will use. Those that are `kept` are terms however many levels they have."""

    searched = 2000.0

    def __init__(
        self,
        predictors: Predictors,
        response: Array,
        variables: tuple[int, ...],
        weights: Array | None = None,
        kept: tuple[int, ...] = (),
    ) -> None:
        self._predictors, self._response, self._weights, self._kept = predictors, response, weights, kept
        self._terms: dict[tuple[int, ...], tuple[Term, ...]] = {}
        self._places = {term: at for at, term in enumerate(self.terms(variables))}
        self._design = np.ascontiguousarray(predictors.design(self.terms(variables)))
        self._scale = typical_size(response - sample_quantile(response, 0.5))
        jitter, self._tilt = tie_breakers(len(response))
        self._jitter = jitter * self._scale

    def terms(self, variables: tuple[int, ...]) -> tuple[Term, ...]:
        """A category of many levels only splits: a term for each level would be too long to read."""
        if variables not in self._terms:
            levels = self._predictors.levels
            in_model = (each for each in variables if levels[each] <= FEW_LEVELS or each in self._kept)
            self._terms[variables] = self._predictors.terms(in_model)
        return self._terms[variables]

    def least(self, rows: int, variables: tuple[int, ...]) -> int:
        return max(30, 5 * (len(self.terms(variables)) + 1), rows // 20)

    def fit(self, plans: Sequence[Plan], row_sets: Sequence[Array]) -> list[Fitted]:
        found: dict[int, Fitted] = {}
        for solved in self._solve(plans, row_sets):
            above = signs(solved.residuals, solved.batch.real, 1e-8 * self._scale)
            for at, member in enumerate(solved.members):
                intercept, slopes = float(solved.coefficients[at, 0]), solved.coefficients[at, 1:]
                model = LeafModel(intercept, self.terms(plans[member].variables), slopes, solved.means[at])
                found[member] = Fitted(model, solved.losses[at], above[at])
        return [found[at] for at in range(len(plans))]

    def best_cuts(self, plans: Sequence[Plan], lines: Sequence[Ordering]) -> list[tuple[float, int]]:
        searches = list(map(_Search, lines))
        while wanted := [(at, place) for at, search in enumerate(searches) for place in search.next_places()]:
            sides = [side for at, place in wanted for side in searches[at].sides(place)]
            losses = np.empty(len(sides))
            for solved in self._solve([plans[at] for at, _ in wanted for _ in range(2)], sides):
                losses[solved.members] = solved.losses
            for (at, place), loss in zip(wanted, (losses[::2] + losses[1::2]).tolist(), strict=True):
                searches[at].losses[place] = loss
        return [search.result() for search in searches]

    def _solve(self, plans: Sequence[Plan], row_sets: Sequence[Array]) -> Iterator[_Solved]:
        places = {
            each: [self._places[term] for term in self.terms(each)] for each in {plan.variables for plan in plans}
        }
        by_width = defaultdict(list)
        for at, plan in enumerate(plans):
            by_width[len(places[plan.variables])].append(at)
        for width, alike in by_width.items():
            for batch in batches([row_sets[at] for at in alike], width + 1):
                members = [alike[at] for at in batch.members]
                starts = np.array([places[plans[at].variables] for at in members], np.intp) * len(self._response)
                terms, means = mean_filled(
                    self._design.take(starts[:, :, None] + batch.rows[:, None, :]), batch.real[:, None, :]
                )
                taus = np.array([[plans[at].tau] for at in members])
                coefficients, residuals = self._regress(terms, batch, taus)
                losses = check_loss(residuals, taus).sum(axis=1).tolist()
                yield _Solved(members, batch, coefficients, means, residuals, losses)

    def _regress(self, terms: Array, batch: Batch, taus: Array) -> tuple[Array, Array]:
        """Each problem's coefficients, and its residuals times their weights."""
        response = self._response[batch.rows]
        if batch.sizes[0] > _MOST_ROWS_STACKED:
            regressions = (
                Regression(own[:, :size], self._response[rows[:size]], weights_of(self._weights, rows[:size]))
                for own, rows, size in zip(terms, batch.rows, batch.sizes, strict=True)
            )
            found = np.array([each.fit(tau).coefficients for each, tau in zip(regressions, taus[:, 0], strict=True)])
            residuals = (response - found[:, :1] - (found[:, None, 1:] @ terms)[:, 0]) * batch.real
            return found, weighted(residuals, self._weights, batch.rows)
        design = with_intercept(terms)
        design[:, 0] = batch.real  # padding repeats the first row, so its other terms are zero already
        design, weights = whiten(weighted(design, self._weights, batch.rows[:, None, :]))
        centres = np.take_along_axis(
            np.sort(np.where(batch.real, response, np.inf)), (batch.sizes[:, None] * taus).astype(np.intp), axis=1
        )
        response = weighted(response - centres, self._weights, batch.rows)
        pull = (design @ tilted(taus, self._tilt[batch.rows])[:, :, None])[:, :, 0]
        nudged = np.where(batch.real, response + self._jitter[batch.rows], np.inf)
        solution = descend(design, nudged, pull).through(response)[:, None, :]
        coefficients = (solution @ weights)[:, 0]
        coefficients[:, 0] += centres[:, 0] - np.einsum("ij,ij->i", coefficients[:, 1:], terms[:, :, 0])
        return coefficients, (response - (solution @ design)[:, 0]) * batch.real


class _Search:
    """The search along one ordering. A place is an index into its `sizes`."""

    def __init__(self, line: Ordering) -> None:
        self.losses: dict[int, float] = {}
        self._rows, self._sizes = line.rows, line.sizes

    def sides(self, place: int) -> tuple[Array, Array]:
        return self._rows[: self._sizes[place]], self._rows[self._sizes[place] :]

    def next_places(self) -> list[int]:
        count = len(self._sizes)
        if not self.losses:
            return sorted({(2 * at + 1) * count // (2 * _FIRST_CUTS) for at in range(_FIRST_CUTS)})
        best = self._best()
        if not self._is_clear(self.losses[best]):
            return []
        below = max((place for place in self.losses if place < best), default=-1)
        above = min((place for place in self.losses if place > best), default=count)
        return [place for place in ((below + best + 1) // 2, (best + above) // 2) if place != best]

    def result(self) -> tuple[float, int]:
        best = self._best()
        return self.losses[best], int(self._sizes[best])

    def _best(self) -> int:
        least = min(self.losses.values())
        return min(place for place, loss in self.losses.items() if loss <= least * (1 + TIE))

    def _is_clear(self, least: float) -> bool:
        """Whether the place of the cut matters by more than chance. If not, a finer search would only fit noise."""
        return (max(self.losses.values()) - least) * len(self._rows) > _CLEAR * least
