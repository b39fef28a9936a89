"""The input of a ranking: from a source to checked comparisons and covariates."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank import declaration as declared
from xlbridge.analyses.rank.input import covariates, unused
from xlbridge.analyses.rank.input.matrix import read_matrix
from xlbridge.analyses.rank.input.names import Names
from xlbridge.analyses.rank.input.rows import read_rows
from xlbridge.analyses.rank.input.study import Study
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core.messages import say, say_counted
from xlbridge.core.text import listed, quoted
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table


def read(reader: Reader) -> Study:
    home, notes = reader.options[declared.HOME], list[str]()
    (table,) = reader.main(declared.SCHEMA, Clues(options={"home": home or reader.options[declared.MODEL] == "auto"}))
    found = read_matrix(table, home, notes) if table.fact("layout") == "matrix" else read_rows(table, home, notes)
    rows, items, raters = _without_empty_rows(table, *found, notes)
    if raters is None and declared.RATERS.name in reader.options.tables:
        raise table.no_role("rater", say("who compared, which the table of raters needs"))
    of_items = covariates.read(reader, declared.ITEMS, items, notes)
    of_raters = covariates.read(reader, declared.RATERS, raters, notes) if raters else None
    reading, on_the_reading = reader.finish({"item": items.names, "rater": raters.names if raters else []})
    study = Study(rows, items, raters, reading, on_the_reading + notes, table, found[0].count > 0, of_items, of_raters)
    return unused.with_groupings(reader, study)


def _without_empty_rows(
    table: Table, rows: Comparisons, items: Names, raters: Names | None, notes: list[str]
) -> tuple[Comparisons, Names, Names | None]:
    """Leave out the rows that have no outcome, and the items and raters that are then in none."""
    if not rows.count.any():
        raise table.origin.error(
            say("the table holds no comparison with an outcome"), say("fill in who won, under the header")
        )
    if empty := int(np.count_nonzero(rows.count == 0)):
        notes.append(
            say_counted(
                "Left out, as no outcome is given or counted: {n:,} row, the first being row {first}.",
                "Left out, as no outcome is given or counted: {n:,} rows, the first being row {first}.",
                empty,
                first=table.rows[np.argmin(rows.count)] + 1,
            )
        )
        rows = rows.with_outcomes(rows.outcomes)
    elif table.fact("layout") != "matrix":
        return rows, items, raters
    compared = rows.by_item(rows.count, rows.count) > 0
    if absent := [quoted(items.names[at]) for at in np.flatnonzero(~compared)]:
        notes.append(say("Never compared, and so not ranked: {items}.", items=listed(absent)))
    items, numbers = items.only(compared)
    rows = replace(rows, a=numbers[rows.a], b=numbers[rows.b], n_items=len(items.names))
    if raters:
        raters, numbers = raters.only(np.bincount(rows.rater, minlength=rows.n_raters) > 0)
        rows = replace(rows, rater=numbers[rows.rater], n_raters=len(raters.names))
    return rows, items, raters
