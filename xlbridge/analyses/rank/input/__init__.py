"""The input of a ranking: from a source to checked comparisons and covariates."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank import declaration as declared
from xlbridge.analyses.rank.input import covariates, pair_columns, segments, sets, unused
from xlbridge.analyses.rank.input.entries import Found
from xlbridge.analyses.rank.input.matrix import read_matrix
from xlbridge.analyses.rank.input.rows import read_rows
from xlbridge.analyses.rank.input.study import Study
from xlbridge.analyses.shared import exclusion
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core.messages import say, say_counted
from xlbridge.core.text import listed, quoted
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table


def read(reader: Reader) -> Study:
    options, notes = reader.options, list[str]()
    home, by = options[declared.HOME], options.get(declared.BY)
    stated = options.given(declared.BY, declared.TIES, declared.HIGH, declared.UNRANKED)
    if (middle := options.get(declared.MIDDLE)) is not None:
        stated["middle"] = float(middle)
    (table,) = reader.main(
        declared.SCHEMA, Clues(options={"home": home or options[declared.MODEL] == "auto", **stated})
    )
    found = _without_the_absent(_found(table, home, notes), notes)
    items, raters = found.items.by_name(table), found.raters
    if raters is None and declared.RATERS.name in options.tables:
        raise table.no_role("rater", say("who compared, which the table of raters needs"))
    of_items, items, _ = covariates.read(reader, declared.ITEMS, items, notes)
    of_raters, _, raters_table = covariates.read(reader, declared.RATERS, raters, notes) if raters else (None,) * 3
    parts = segments.read(by, table, raters_table, found) if by else None
    if wanted := options.get(declared.EXCLUDE_RATERS):  # so that a preview refuses a wrong name too
        names = raters.names if raters else []
        exclusion.excluded(wanted, names, lambda: [None] * len(names), table.origin)
    reading, on_the_reading = reader.finish({"item": items.names, "rater": raters.names if raters else []})
    notes = [*on_the_reading, *notes, *(parts.notes if parts else ())]
    study = Study(found.comparisons, items, raters, reading, notes, table, found.lines, of_items, of_raters)
    return unused.with_groupings(reader, replace(study, segments=parts, took_first=found.took_first))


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
