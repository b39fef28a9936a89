"""Which answers are a student's first attempts."""

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.text import counted, quoted
from xlbridge.tables import dates
from xlbridge.tables.table import Table


def numbers(table: Table) -> Array | None:
    """Each row's attempt, if the table has a column for it. An empty cell counts as the first."""
    column = table.find("attempt")
    if column is None:
        return None
    given = column.numbers("the number of an attempt")
    return np.where(np.isnan(given), np.fmin.reduce(given, initial=1), given)


def sequence(table: Table) -> tuple[Array, str]:
    """Numbers that put the rows in the order of time, and what they go by."""
    for column in table.with_role("moment"):
        if (moments := dates.in_time_order(column)) is not None:
            return np.argsort(np.argsort(moments, kind="stable")), f"the column {quoted(column.name)}"
    return np.arange(len(table.rows)), "the order of the rows"


def ranks(groups: Array, order: Array) -> Array:
    """Within each group, 0 for the rows with the lowest `order`, 1 for those with the next, and so on."""
    by = np.lexsort((order, groups))
    starts = np.concatenate([[True], np.diff(groups[by]) != 0])
    steps = np.concatenate([[False], np.diff(order[by]) != 0]).cumsum(dtype=np.int32)
    rank = np.empty(len(by), np.int32)
    rank[by] = steps - np.maximum.accumulate(steps * starts)
    return rank


def note(later: int, used: int, by: str) -> list[str]:
    kept = "the first attempt counts" if used == 1 else "the first two attempts count"
    return [f"{counted(later, 'row')} of later attempts left out: only {kept}, going by {by}."] * (later > 0)
