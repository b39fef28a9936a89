"""What growing a tree asks of the model in its nodes."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from xlbridge.analyses.quantile.maths.orderings import Ordering
from xlbridge.analyses.quantile.maths.tree import LeafModel
from xlbridge.core.arrays import Array

# Losses this close are equal. Rounding must not choose between them, or the units of the response would.
TIE = 1e-9


class Plan(NamedTuple):
    """What one tree is grown for: its quantile, the variables that it may use, and the fewest rows in a leaf."""

    tau: float
    variables: tuple[int, ...]
    least: int


class Fitted(NamedTuple):
    """A node's model and its summed check loss. `above` marks the rows above it; None if it fits all alike."""

    model: LeafModel
    loss: float
    above: Array | None


class Leaves(Protocol):
    """Both methods take the nodes of many trees at once, each with its own plan."""

    searched: float  # the most rows that `best_cuts` can afford to look at

    def least(self, rows: int, variables: tuple[int, ...]) -> int:
        """The fewest rows that a leaf may have."""

    def fit(self, plans: Sequence[Plan], row_sets: Sequence[Array]) -> list[Fitted]: ...

    def best_cuts(self, plans: Sequence[Plan], lines: Sequence[Ordering]) -> list[tuple[float, int]]:
        """For each ordering, the least summed loss of two children, and the size of the left one."""


def signs(residuals: Array, real: Array, zero: float = 0.0) -> list[Array | None]:
    """`Fitted.above` for a batch. A row on the model is not above it, unless no row would be."""
    above = (residuals > zero) & real
    above = np.where(above.any(axis=1, keepdims=True), above, (residuals >= -zero) & real)
    counts, sizes = above.sum(axis=1).tolist(), real.sum(axis=1).tolist()
    return [line[:size] if 0 < count < size else None for line, count, size in zip(above, counts, sizes, strict=True)]
