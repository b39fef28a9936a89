"""A quantile tree: its nodes, their splits and their models."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlbridge.analyses.quantile.maths.predictors import Predictors, Term
from xlbridge.core.arrays import Array


class LeafModel(NamedTuple):
    """`means` stand in for missing terms. A constant model has no terms."""

    intercept: float
    terms: tuple[Term, ...] = ()
    slopes: Array = np.empty(0)
    means: Array = np.empty(0)

    def predict(self, predictors: Predictors, rows: Array) -> Array | float:
        if not self.terms:
            return self.intercept
        design = predictors.design(self.terms, rows)
        np.copyto(design, self.means[:, None], where=np.isnan(design))
        return np.asarray(self.intercept + self.slopes @ design)


class Cut(NamedTuple):
    """Numbers up to `threshold` go left. An infinite threshold parts the known from the missing.

    `gap` is the distance between the node's nearest values on either side.
    """

    variable: int
    threshold: float
    gap: float
    missing_left: bool
    saw_missing: bool

    def goes_left(self, values: Array) -> Array:
        limit = self.threshold + 1e-9 * self.gap  # a value right on the threshold goes left in any units
        return ~(values > limit) if self.missing_left else values <= limit


class Subset(NamedTuple):
    """The levels that go each way. One that the node never saw goes with `others_left`."""

    variable: int
    left: tuple[int, ...]
    right: tuple[int, ...]
    others_left: bool

    def goes_left(self, values: Array) -> Array:
        named = self.right if self.others_left else self.left
        is_named = values == named[0] if len(named) == 1 else np.isin(values, named)
        return np.asarray(is_named != self.others_left)


class Tests(NamedTuple):
    """A node's chi-squared tests. `ranking` has the places in `variables` of those that vary, the best first.

    If a pair decided, `partner` is the other variable of the pair, with the pair's p-value.
    """

    variables: list[int]
    statistics: Array
    degrees: Array
    p_values: Array
    ranking: list[int]
    partner: tuple[int, float] | None


@dataclass(slots=True, eq=False)
class Node:
    """The root is number 1, and the children of k are 2k and 2k + 1.

    `alpha` is the cost of a leaf from which this node is best left unsplit.
    """

    number: int
    size: int
    model: LeafModel
    loss: float
    tests: Tests | None = None
    split: Cut | Subset | None = None
    children: tuple["Node", ...] = ()
    alpha: float = 0.0

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, each before its children."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children[::-1]

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]

    def split_variables(self) -> tuple[int, ...]:
        return tuple(sorted({node.split.variable for node in self.walk() if node.split}))

    def route(self, predictors: Predictors, rows: Array) -> Iterator[tuple["Node", Array]]:
        """Each node of `walk`, with those of `rows` that reach it."""
        waiting = [(self, rows)]
        while waiting:
            node, rows = waiting.pop()
            yield node, rows
            if node.split:
                left = node.split.goes_left(predictors.values[node.split.variable][rows])
                waiting += (node.children[1], rows[~left]), (node.children[0], rows[left])

    def predict(self, predictors: Predictors) -> tuple[Array, Array]:
        """Each row's prediction, and the number of its leaf."""
        predictions, numbers = np.empty(len(predictors)), np.empty(len(predictors), int)
        for node, rows in self.route(predictors, np.arange(len(predictors))):
            if not node.children:
                predictions[rows], numbers[rows] = node.model.predict(predictors, rows), node.number
        return predictions, numbers
