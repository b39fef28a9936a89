"""Stack many small problems of like size, so that one numpy call serves them all.

A run on a few hundred rows grows hundreds of trees. Taken a node at a time, nearly all of it would be call overhead.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from xlbridge.core.arrays import Array

_CELLS = 250_000  # about what a processor's cache holds
_MOST_PADDING = 40_000


@dataclass(frozen=True)
class Batch:
    """`rows[i]` are the rows of problem `members[i]`, padded with its first row where `real` is false."""

    members: list[int]
    rows: Array
    real: Array
    sizes: Array

    def stacked(self, lines: Sequence[Array]) -> Array:
        """The members' `lines`, which have a value for each of their rows, padded with zeros."""
        values = np.concatenate([lines[member] for member in self.members])
        padded = np.zeros(self.rows.shape, values.dtype)
        padded[self.real] = values
        return padded


def batches(row_sets: Sequence[Array], width: int, overhead: int = 0) -> Iterator[Batch]:
    """A problem takes `width` cells for each of its rows, and `overhead` cells more."""
    sizes = np.fromiter(map(len, row_sets), np.intp, len(row_sets))
    order = np.argsort(-sizes, kind="stable")
    start = 0
    while start < len(order):
        longest = int(sizes[order[start]])
        members = order[start : start + max(_CELLS // (longest * width + overhead), 1)]
        padding = np.cumsum(longest - sizes[members]) * width
        members = members[padding <= _MOST_PADDING]
        real = np.arange(longest) < sizes[members, None]
        rows = np.zeros(real.shape, np.intp)
        rows[real] = np.concatenate([row_sets[member] for member in members.tolist()])
        yield Batch(members.tolist(), np.where(real, rows, rows[:, :1]), real, sizes[members])
        start += len(members)
