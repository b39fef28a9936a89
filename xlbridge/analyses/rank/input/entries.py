"""The cells that name items, as columns of names, so that an error about any one of them names its cell."""

from dataclasses import dataclass, field, replace

import numpy as np

from xlbridge.analyses.rank.input.names import Names
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.core.arrays import Array, text_column
from xlbridge.tables.cells import EMPTY, NO_ANSWER, Cells, label
from xlbridge.tables.column import Column
from xlbridge.tables.table import Table


@dataclass(frozen=True, eq=False)
class Found:
    """What a layout's reader gives. `lines` has each comparison's row of the table, unless a column holds its answer.

    `asked` has each comparison's place among the `questions`, where the table has several. `took_first` is as
    in a `Study`. If it `is_whole`, each item and rater is known to be in some comparison.
    """

    comparisons: Comparisons
    items: Names
    raters: Names | None
    lines: Array | None
    questions: list[str] = field(default_factory=list)
    asked: Array | None = None
    took_first: Array | None = None
    is_whole: bool = False


def by_question(columns: list[Column]) -> dict[str, list[Column]]:
    found: dict[str, list[Column]] = {}
    for column in columns:
        found.setdefault(column.part.question, []).append(column)
    return found


def in_header(table: Table, column: Column, names: tuple[str, ...]) -> Column:
    return replace(column, cells=Cells.of(text_column(names)), rows=np.full(len(names), table.header_row), answers={})


def in_cells(column: Column) -> tuple[Column, Array, Array]:
    """A name a cell, with the row of the table that each is in, and its place in that cell's list."""
    column.refuse_error_cells()
    codes, values = column.factorised
    is_blank = column.cells.kinds == EMPTY
    for text in column.words() if column.cells.count(NO_ANSWER) else ():
        if text.strip().casefold() != "none":  # that may be an item, as in a set of toppings
            is_blank = is_blank | ((column.cells.kinds == NO_ANSWER) & (column.cells.values == text))
    is_blank |= np.array([label(value) in column.answers for value in values])[codes] & (
        column.cells.kinds == NO_ANSWER
    )
    lines = np.flatnonzero(~is_blank)
    if not column.part.separator:
        return column.keep(lines) if is_blank.any() else column, lines, np.zeros(len(lines), np.intp)
    tiers = [column.part.places_in(label(value)) for value in values]
    lists = [[name for tied in own for name in tied] for own in tiers]
    steps = [[at for at, tied in enumerate(own) for _ in tied] for own in tiers]
    sizes = np.array(list(map(len, lists)))[codes[lines]]
    names = text_column([name for code in codes[lines].tolist() for name in lists[code]])
    places = np.array([at for code in codes[lines].tolist() for at in steps[code]], np.intp)
    lines = np.repeat(lines, sizes)
    return replace(column, cells=Cells.of(names), rows=column.rows[lines]), lines, places


def raters_of(table: Table) -> tuple[Names | None, Array]:
    """The raters, and each row's. Respondents who have no name go by their row."""
    if table.find("rater"):
        raters = Names.of(table.with_role("rater"))
        return raters, raters.codes[0]
    if table.fact("rows_are") == "rater":
        return Names.of_rows(table), np.arange(len(table.rows))
    return None, np.zeros(len(table.rows), np.intp)
