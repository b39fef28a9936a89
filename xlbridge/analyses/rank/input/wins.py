"""A table of comparisons as no more than who beat whom, for an analysis that takes one as its second table."""

import numpy as np

from xlbridge.analyses.rank.input.matrix import read_matrix
from xlbridge.analyses.rank.input.rows import read_rows
from xlbridge.core.arrays import Array
from xlbridge.tables.table import Table


def read_wins(table: Table, notes: list[str]) -> tuple[list[str], Array, Array, Array]:
    """The items' names; and winners, losers and how often each won. A tie is half a win each."""
    rows, items, _ = (read_matrix if table.fact("layout") == "matrix" else read_rows)(table, False, notes)
    times = rows.outcomes[:2] + rows.outcomes[2] / 2
    return items.names, np.append(rows.a, rows.b), np.append(rows.b, rows.a), times.ravel()
