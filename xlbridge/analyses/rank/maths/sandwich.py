"""The plain model's errors when each group of comparisons, such as a rater's or a prompt's, is one witness.

These are Bell and McCaffrey's bias-reduced errors (CR2), with Satterthwaite's degrees of freedom.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from xlbridge.analyses.rank.maths import algebra
from xlbridge.analyses.rank.maths.answers import Working
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.analyses.rank.maths.model import Fit
from xlbridge.analyses.rank.maths.spread import Spread
from xlbridge.core.arrays import Array

_MOST_WORK = 4e7  # groups times the cube of the parameters; past it, each parameter is corrected by itself
_MOST_FOR_A_COVARIANCE = 1_500


@dataclass(frozen=True, eq=False)
class Sandwich:
    """`found` is the plain fit of `rows`, and `codes` numbers each row's group from 0, with no gap."""

    rows: Comparisons
    found: Fit
    codes: Array

    @cached_property
    def spread(self) -> Spread:
        if self._n_groups * max(len(self._bread), 25) ** 3 <= _MOST_WORK:
            return self._exact()
        own = self._by_group(self._signed(self._working.weight, 2))
        totals = own.sum(axis=0)
        # The sum of the squares of each group's share in a parameter: one over the number of groups that count.
        evenness = np.where(totals > 0, (own**2).sum(axis=0) / (totals**2 + 1e-300), 1 / self._n_groups)
        freedom = np.maximum(1 / evenness - 1, 1)
        raw, factors = self._raw, np.sqrt(1 + 1 / freedom)
        covariance = None if raw.covariance is None else raw.covariance * np.outer(factors, factors)
        return Spread(raw.variances * factors**2, covariance, freedom)

    @property
    def usual_errors(self) -> Array:
        """With no correction but the factor G / (G - 1)."""
        return np.asarray(self._raw.errors * np.sqrt(self._n_groups / (self._n_groups - 1)))

    @property
    def influences(self) -> Array:
        """How far each group moves each parameter."""
        return np.asarray(self._scores @ self._bread)

    @cached_property
    def _n_groups(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def _bread(self) -> Array:
        assert self.found.spread and self.found.spread.covariance is not None
        return self.found.spread.covariance

    @cached_property
    def _working(self) -> Working:
        return self.found.working(self.rows)

    @cached_property
    def _entries(self) -> list[tuple[Array, Array | int]]:
        """The parameters in each row's log-odds, with their signs."""
        rows = self.rows
        home = [] if rows.home is None else [(np.full(len(rows), rows.n_items), rows.home)]
        return [(rows.a, 1), (rows.b, -1), *home]

    @property
    def _first_extra(self) -> int:
        """The place of log nu, or of the first cut."""
        return self.rows.n_items + (self.rows.home is not None)

    def _signed(self, values: Array, power: int) -> list[tuple[Array, Array]]:
        """The rows' values for each of their parameters, times a power of its sign."""
        signs = ((places, sign**power) for places, sign in self._entries)
        return [(places, values if isinstance(sign, int) and sign == 1 else values * sign) for places, sign in signs]

    def _by_group(self, parts: list[tuple[Array, Array]]) -> Array | sparse.csr_array:
        """A line a group, and a column a parameter. It is sparse only if most of it is empty."""
        n_groups, size = self._n_groups, len(self._bread)
        if n_groups * size < 20 * len(self.rows):
            flat, cells = np.zeros(n_groups * size), np.empty(len(self.codes), np.intp)
            for places, values in parts:
                np.multiply(self.codes, size, out=cells)
                cells += places
                flat += np.bincount(cells, values, len(flat))
            return np.reshape(flat, (n_groups, size))
        places, values = map(np.concatenate, zip(*parts, strict=True))
        return sparse.csr_array((values, (np.tile(self.codes, len(parts)), places)), (n_groups, size))

    @cached_property
    def _scores(self) -> Array | sparse.csr_array:
        parts = self._signed(self._working.score, 1)
        return self._by_group(parts + [(self._first_extra + at, values) for at, values in self._working.scores])

    @cached_property
    def _raw(self) -> Spread:
        bread, size = self._bread, len(self._bread)
        scores = self._scores
        if size > _MOST_FOR_A_COVARIANCE:
            return Spread(np.concatenate([((scores @ bread[:, at]) ** 2).sum(axis=0) for at in algebra.strips(size)]))
        if self._n_groups < 2 * size:
            influence = scores @ bread
            return Spread.of(influence.T @ influence)
        meat = scores.T @ scores
        return Spread.of(bread @ (meat if isinstance(meat, np.ndarray) else meat.toarray()) @ bread)

    def _informations(self) -> Array:
        """Each group's information matrix."""
        size, entries, working, extra = len(self._bread), self._entries, self._working, self._first_extra
        products = [(one, other, working.weight * sign * signs) for one, sign in entries for other, signs in entries]
        for at, shared in working.shared:
            products += [(places, extra + at, shared * signs) for places, signs in entries]
            products += [(extra + at, places, shared * signs) for places, signs in entries]
        products += [(extra + one, extra + other, values) for one, other, values in working.among]
        flat = sum(
            np.bincount((self.codes * size + one) * size + other, values, self._n_groups * size**2)
            for one, other, values in products
        )
        return np.reshape(flat, (-1, size, size))

    def _exact(self) -> Spread:
        """Worked where the information is the identity, so that a group's leverages are those of its own."""
        sizes, turn = np.linalg.eigh(self._bread)
        root = turn * algebra.deviations(sizes)
        shares = root.T @ self._informations() @ root
        leverages, axes = np.linalg.eigh(shares)
        free = 1 - leverages
        stretch = np.where(free > 1e-7, free, np.inf) ** -0.5
        adjusted = axes * stretch[:, None, :] @ axes.transpose(0, 2, 1) @ root.T
        influence = np.einsum("gi,gij->gj", self._scores @ root, adjusted)
        moved = shares @ adjusted
        alone, lengths = (adjusted * moved).sum(axis=1), (moved**2).sum(axis=1)
        each = np.ascontiguousarray(moved.transpose(2, 0, 1) if len(moved) < len(root) else moved.transpose(2, 1, 0))
        squares = (alone**2 - 2 * alone * lengths).sum(axis=0) + ((each @ each.transpose(0, 2, 1)) ** 2).sum((1, 2))
        freedom = (alone - lengths).sum(axis=0) ** 2 / np.maximum(squares, 1e-300)
        return Spread.of(influence.T @ influence, np.clip(freedom, 1, max(self._n_groups - 1, 1)))
