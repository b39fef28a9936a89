"""A series in time whose neighbouring rows are alike, as one day's sales are like the next day's."""

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.messages import say
from xlbridge.tables import column_types as types
from xlbridge.tables import dates
from xlbridge.tables.cells import NUMBER
from xlbridge.tables.column import Column
from xlbridge.tables.detect import words
from xlbridge.tables.reading import Entry
from xlbridge.tables.table import Table

_FEWEST_TIMES = 24
_LEAST_LIKENESS = 0.2
_ERRORS = 2.5  # by so many standard errors the likeness must be beyond chance
_ROWS_SEEN = 5000
_ROWS_A_COLUMN = 5


def with_drift(table: Table, response: Column) -> Table:
    """States the `time` in whose order the response drifts, beyond what a trend and the other numbers explain."""
    for column in table.columns:
        if column is not response and _is_time(table, column) and _drifts(table, column, response):
            reason = say("rows that are near in it are alike, so each stretch of time is a cluster")
            return table.stating(time=Entry(column.name, reason))
    return table


def _is_time(table: Table, column: Column) -> bool:
    kind = table.types[column.position]
    if kind == types.DATE or column.is_index:
        return dates.holds_dates(column.cells)
    is_named = words.hint(column.name, "occasions") or words.hint(column.name) == "timestamp"
    # Many rows share an age, and it is the shape of its effect that makes them alike.
    return kind in (types.NUMBER, types.SEQUENCE) and bool(is_named) and column.distinct == len(table.rows)


def _drifts(table: Table, column: Column, response: Column) -> bool:
    places = dates.places_in_time(column)
    rows = np.flatnonzero((places >= 0) & (response.cells.kinds == NUMBER))
    if len(np.unique(places[rows])) < _FEWEST_TIMES:
        return False
    rows = np.random.default_rng(0).permutation(rows)  # the rows of one day may be sorted by their response
    rows = rows[np.argsort(places[rows], kind="stable")][:_ROWS_SEEN]
    numbers = [each for each in table.columns if table.types[each.position] == types.NUMBER and each is not response]
    terms = [_ranks(each.cells.numbers[rows]) for each in numbers[: len(rows) // _ROWS_A_COLUMN]]
    design, ranks = np.array([_ranks(places[rows]), *terms]).T, _ranks(response.cells.numbers[rows])
    left = ranks - design @ np.linalg.lstsq(design, ranks)[0]
    limit = max(_LEAST_LIKENESS, _ERRORS / np.sqrt(len(rows)))
    return bool(left @ left > 1e-6 * ranks @ ranks and left[1:] @ left[:-1] > limit * left @ left)


def _ranks(values: Array) -> Array:
    ranks = np.searchsorted(np.sort(values), values)
    return np.asarray(ranks - ranks.mean())
