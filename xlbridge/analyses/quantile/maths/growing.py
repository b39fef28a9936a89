"""Grow many trees together, a level at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlbridge.analyses.quantile.maths.leaves import TIE, Leaves, Plan
from xlbridge.analyses.quantile.maths.loss import check_loss, weighted
from xlbridge.analyses.quantile.maths.orderings import Ordering, orderings
from xlbridge.analyses.quantile.maths.predictors import Predictors
from xlbridge.analyses.quantile.maths.sign_tests import SignTests
from xlbridge.analyses.quantile.maths.tree import Node
from xlbridge.core.arrays import Array

DEPTH = 10


class Seedling(NamedTuple):
    """A node to be."""

    plan: Plan
    rows: Array
    parent: Node | None = None


class _Open(NamedTuple):
    """A node that may be split."""

    seedling: Seedling
    node: Node
    above: Array


class _Cut(NamedTuple):
    """Where to split a node: after `size` rows of `sample`, which is `line` or a part of it."""

    node: Node
    plan: Plan
    line: Ordering
    sample: Ordering
    size: int


@dataclass(frozen=True)
class Grower:
    predictors: Predictors
    response: Array
    tests: SignTests
    leaves: Leaves
    weights: Array | None = None

    def grow(self, seedlings: Sequence[Seedling]) -> list[Node]:
        """The root of each tree, grown for as long as its leaves are large enough."""
        roots, level = self._fit(seedlings)
        for _ in range(DEPTH):
            if not level:
                break
            _, level = self._fit(self._split(level))
        return roots

    def _fit(self, seedlings: Sequence[Seedling]) -> tuple[list[Node], list[_Open]]:
        fits = self.leaves.fit([each.plan for each in seedlings], [each.rows for each in seedlings])
        nodes, level = [], []
        for seedling, (model, loss, above) in zip(seedlings, fits, strict=True):
            plan, rows, parent = seedling
            node = Node(2 * parent.number + len(parent.children) if parent else 1, len(rows), model, loss)
            if parent:
                parent.children += (node,)
            if above is not None and len(rows) >= 2 * plan.least and plan.variables:
                level.append(_Open(seedling, node, above))
            nodes.append(node)
        return nodes, level

    def _split(self, level: list[_Open]) -> list[Seedling]:
        seedlings = [each.seedling for each in level]
        all_tests = self.tests.of(
            [each.rows for each in seedlings],
            [each.above for each in level],
            [each.plan.variables for each in seedlings],
        )
        for each, tests in zip(level, all_tests, strict=True):
            each.node.tests = tests
        children: list[Seedling] = []
        for node, plan, line, _, size in self._sharpened(self._best_cuts(level)):
            node.split = line.split(size, self.predictors.levels[line.variable] > 0)
            children += Seedling(plan, line.rows[:size], node), Seedling(plan, line.rows[size:], node)
        return children

    def _best_cuts(self, level: list[_Open]) -> list[_Cut]:
        candidates = [(each.node, each.seedling.plan, line) for each in level for line in self._orderings(each)]
        samples = [line.thinned(self.leaves.searched) for _, _, line in candidates]
        cuts = self.leaves.best_cuts([plan for _, plan, _ in candidates], samples)
        best: dict[Node, tuple[float, _Cut]] = {}
        for (node, plan, line), sample, (loss, size) in zip(candidates, samples, cuts, strict=True):
            if node not in best or loss < best[node][0] * (1 - TIE):
                best[node] = loss, _Cut(node, plan, line, sample, size)
        return [cut for _, cut in best.values()]

    def _sharpened(self, cuts: list[_Cut]) -> Iterator[_Cut]:
        """A cut that was found on a sample moves to where its two models fit all the rows best."""
        yield from (cut for cut in cuts if cut.sample is cut.line)
        rough = [cut for cut in cuts if cut.sample is not cut.line]
        sides = [side for cut in rough for side in np.split(cut.sample.rows, [cut.size])]
        fits = self.leaves.fit([cut.plan for cut in rough for _ in range(2)], sides)
        for cut, *pair in zip(rough, fits[::2], fits[1::2], strict=True):
            rows, sizes, response = cut.line.rows, cut.line.sizes, self.response[cut.line.rows]
            left, right = (
                weighted(
                    check_loss(response - fit.model.predict(self.predictors, rows), cut.plan.tau), self.weights, rows
                )
                for fit in pair
            )
            losses = right.sum() + np.cumsum(left - right)[sizes - 1]
            yield cut._replace(sample=cut.line, size=int(sizes[(losses <= losses.min() + TIE * right.sum()).argmax()]))

    def _orderings(self, each: _Open) -> list[Ordering]:
        """Those of the best variable that can be cut at all."""
        tests, (plan, rows, _) = each.node.tests, each.seedling
        assert tests
        for place in tests.ranking:
            if found := orderings(self.predictors, tests.variables[place], rows, each.above, plan.least, self.weights):
                return found
        return []
