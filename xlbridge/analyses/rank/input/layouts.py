"""From a table in any layout to its comparisons."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank.input import pair_columns, sets
from xlbridge.analyses.rank.input.entries import Found
from xlbridge.analyses.rank.input.matrix import read_matrix
from xlbridge.analyses.rank.input.rows import read_rows
from xlbridge.core.messages import say, say_counted
from xlbridge.core.text import listed, quoted
from xlbridge.tables.table import Table


def read_layout(table: Table, home: bool, notes: list[str]) -> Found:
    return _without_the_absent(_found(table, home, notes), notes)


def _found(table: Table, home: bool, notes: list[str]) -> Found:
    layout = table.fact("layout")
    if layout in sets.READERS:
        return sets.read_sets(table, home, notes)
    if layout in pair_columns.LAYOUTS:
        return pair_columns.read_pair_columns(table, home, notes)
    rows, items, raters = (read_matrix if layout == "matrix" else read_rows)(table, home, notes)
    if not rows.count.any():
        raise table.origin.error(
            say("the table holds no comparison with an outcome"), say("fill in who won, under the header")
        )
    lines = np.flatnonzero(rows.count)
    if empty := len(rows) - len(lines):
        notes.append(
            say_counted(
                "Left out, as no outcome is given or counted: {n:,} row, the first being row {first}.",
                "Left out, as no outcome is given or counted: {n:,} rows, the first being row {first}.",
                empty,
                first=table.rows[np.argmin(rows.count)] + 1,
            )
        )
        rows = rows.with_outcomes(rows.outcomes)
    return Found(rows, items, raters, None if layout == "matrix" else lines, is_whole=not empty and layout != "matrix")


def _without_the_absent(found: Found, notes: list[str]) -> Found:
    """Leave out the items and raters that are in no comparison."""
    if found.is_whole:
        return found
    rows, items, raters = found.comparisons.renumbered()
    if absent := [quoted(found.items.names[at]) for at in np.flatnonzero(~items)]:
        notes.append(say("Never compared, and so not ranked: {items}.", items=listed(absent)))
    return replace(
        found, comparisons=rows, items=found.items.only(items), raters=found.raters and found.raters.only(raters)
    )
