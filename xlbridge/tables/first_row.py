"""Whether a table's first row is its header, and the rows that repeat a header further down."""

import numpy as np

from xlbridge.core.text import counted
from xlbridge.tables.aliases import fold
from xlbridge.tables.cells import NUMBER, Cells, label
from xlbridge.tables.table import Table

_ROWS_SEEN = 1000


def with_true_header(table: Table) -> Table:
    """The table with its first row as data if it looks like the others, or else less any repeats of it."""
    if table.header is not None and len(table.rows) and _is_data(table, table.header):
        return table.without_header()
    return without_repeated_headers(table)


def without_repeated_headers(table: Table) -> Table:
    """Files that are pasted under one another leave their headers among the rows."""
    headed = [column for column in table.columns if column.name]
    if len(headed) < 2:
        return table
    name = headed[0].name.casefold()
    rows = [
        row
        for row in headed[0].rows_holding(lambda text: text.strip().casefold() == name).tolist()
        if all(fold(label(column.cells.values[row])) == fold(column.name) for column in headed)
    ]
    return table.leaving_out(rows, f"Left out as repeating the header: {counted(len(rows), 'row')}.")


def _is_data(table: Table, first: Cells) -> bool:
    """Whether a first row holds values of its columns, bar a label, or numbers that do not number the columns."""
    below = [column.cells[:_ROWS_SEEN] for column in table.columns]
    again = np.array([cells.values == value for cells, value in zip(below, first.values, strict=True)])
    recurs = np.asarray(again[:, ~again.all(axis=0)].any(axis=1))
    if first.count(NUMBER) * 2 <= len(first):
        return bool(len(first) > 1 and recurs[-1] and recurs[1:].mean() > 0.75)
    places = np.flatnonzero(first.kinds == NUMBER)
    numbers = first.numbers[places]
    if numbers.max() <= 1 or len(np.unique(numbers)) < len(numbers):
        return True
    if (np.diff(numbers) == 1).all():
        return bool(len(numbers) <= 3 and recurs.all())
    is_among = [
        np.fmin.reduce(below[at].numbers) <= first.numbers[at] <= np.fmax.reduce(below[at].numbers) for at in places
    ]
    is_rising = (np.diff(numbers) > 0).all()
    return bool(np.mean(is_among) > 0.5 or (not is_rising and (any(is_among) or (numbers % 1).any())))
