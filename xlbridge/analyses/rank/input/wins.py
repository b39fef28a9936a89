"""A table of comparisons as no more than who beat whom, for an analysis that takes one as its second table."""

import numpy as np

from xlbridge.analyses.rank.input.layouts import read_layout
from xlbridge.core.arrays import Array
from xlbridge.tables.table import Table


def read_wins(table: Table, notes: list[str]) -> tuple[list[str], Array, Array, Array]:
    """The items' names; and winners, losers and how often each won. A tie is half a win each."""
    found = read_layout(table, False, notes)
    rows, items = found.comparisons, found.items
    times = rows.outcomes[:2] + rows.outcomes[2] / 2
    return items.names, np.append(rows.a, rows.b), np.append(rows.b, rows.a), times.ravel()
