"""Which rows belong together: those that share an ID, or those of one stretch of time."""

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.messages import Setting, say
from xlbridge.tables import dates
from xlbridge.tables.cells import NO_ANSWER
from xlbridge.tables.column import Column
from xlbridge.tables.labels import Labels
from xlbridge.tables.table import Table

FEWEST_CLUSTERS = 5
_STRETCHES = 8  # more would be too alike where the columns wander, as prices do


def clustered(table: Table, rows: Array | slice, notes: list[str]) -> tuple[Column | None, Array | None]:
    """The column that groups the `rows`, and each one's group from 0. A row with no value in it is alone."""
    if column := table.find("cluster") or table.named().get(table.fact("cluster") or ""):
        return column, _by_id(column.keep(rows), notes)
    column = next((each for each in table.columns if each.name == table.fact("time")), None)
    return column, _by_time(column, rows, notes) if column else None


def _numbered(codes: Array, is_alone: Array) -> Array:
    return np.asarray(np.unique_inverse(np.where(is_alone, -1 - np.arange(len(codes)), codes))[1])


def _by_time(column: Column, rows: Array | slice, notes: list[str]) -> Array:
    places = dates.places_in_time(column)[rows]
    ranks = np.searchsorted(np.sort(places), places)
    notes.append(
        say(
            "Rows that are near in {title} are alike. So each stretch of time counts as one group, in the errors and "
            "when rows are held out. If the rows are unrelated, give {setting}.",
            title=column.title,
            setting=Setting("cluster", "none"),
        )
    )
    return _numbered(ranks * _STRETCHES // len(ranks), places < 0)


def _by_id(column: Column, notes: list[str]) -> Array:
    column.refuse_error_cells()
    clusters = _numbered(Labels.of_factorised(*column.factorised).codes, column.cells.kinds <= NO_ANSWER)
    if (count := int(clusters.max()) + 1) < FEWEST_CLUSTERS:
        problem = say(
            "{title} parts the rows into too few groups to judge chance by: {count}, where {fewest} are needed",
            title=column.title,
            count=count,
            fewest=FEWEST_CLUSTERS,
        )
        raise column.origin.error(problem, say("give {setting}", setting=Setting("cluster", "none")))
    notes.append(
        say(
            "Rows that share a value of {title} count as one of {count:,} groups, in the errors and when rows are held "
            "out. If they are unrelated, give {setting}.",
            title=column.title,
            count=count,
            setting=Setting("cluster", "none"),
        )
    )
    return clusters
