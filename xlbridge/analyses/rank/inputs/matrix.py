"""A square matrix of wins: the row item beat the column item so many times."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank.inputs.names import Names
from xlbridge.analyses.rank.inputs.outcomes import counts
from xlbridge.core.arrays import Array, text_column
from xlbridge.core.text import quoted
from xlbridge.tables.aliases import fold, role_of
from xlbridge.tables.cells import NO_ANSWER, NUMBER, TEXT, Cells, label_key
from xlbridge.tables.table import Column, Table

_TOTALS = ("total", "totals", "sum", "grandtotal", "all", "wins", "losses", "合計", "計", "합계")


def as_matrix(table: Table) -> tuple[Column, list[Column]] | None:
    """The column of row labels and the columns of counts, if the table looks like a matrix."""
    first, *rest = table.columns
    across = {label_key(column.name).casefold() for column in table.columns}

    def is_mirrored(down: list[str]) -> bool:
        shared = len(across.intersection(label_key(text).casefold() for text in down) - {""})
        return shared >= max(2, len(down) / 2) and len(set(down)) > len(down) - 2

    if len(table.rows) > len(table.columns) + 2:
        return None
    margin = table.margin_texts
    if is_mirrored(margin):
        return _beside(first, margin), list(table.columns)
    if is_mirrored(first.cells.texts()) and not (table.header is not None and _is_bare_square(table.without_header())):
        return first, rest
    bare = table.without_header()
    if _is_bare_square(bare):
        numbers = [str(number) for number in range(1, len(bare.rows) + 1)]
        columns = [replace(column, name=number) for column, number in zip(bare.columns, numbers, strict=True)]
        return _beside(columns[0], numbers), columns
    return None


def _beside(column: Column, labels: list[str]) -> Column:
    return replace(column, name="", cells=Cells.of(text_column(labels)))


def _is_bare_square(table: Table) -> bool:
    """Nothing but numbers, with an empty or zero diagonal. Labels 1, 2, 3 on both sides do not count."""
    if len(table.rows) != len(table.columns) or len(table.rows) < 2:
        return False
    if any((column.cells.kinds > NUMBER).any() for column in table.columns):
        return False
    diagonal = np.array([column.cells.numbers[at] for at, column in enumerate(table.columns)])
    top = [label_key(column.cells[:1].texts()[0]) for column in table.columns[1:]]
    side = set(map(label_key, table.columns[0].cells[1:].texts()))
    is_labelled = np.isnan(diagonal[0]) and len(side) == len(top) > 1 and side == set(top) - {""}
    counts_down = len(top) > 2 and (table.columns[0].cells.numbers[1:] == np.arange(1, len(diagonal))).all()
    is_numbered = counts_down and (np.diff([column.cells.numbers[0] for column in table.columns[1:]]) > 0).all()
    return not (is_labelled or is_numbered or np.nan_to_num(diagonal).any())


def read_matrix(table: Table, labels: Column, columns: list[Column]) -> tuple[Names, Array, Array, Array]:
    """The items; and each winner, loser and count that the matrix holds."""
    totals = set(_TOTALS) - _items_named_like_totals(labels, columns)
    is_item = np.array([fold(text) not in totals for text in labels.cells.texts()])
    items = Names.of([labels.keep(is_item)], "item")
    items.columns[0].distinct_labels("item", "the matrix")
    (rows,) = items.codes
    found: dict[int, Array] = {}
    for column in columns:
        place = items.find(column.name)
        if place is None and (fold(column.name) in totals or role_of(column.name) == "remark"):
            continue
        if place is None or place in found:
            fault = "no row of the matrix" if place is None else "another column too"
            raise table.header_error(column, f"names {fault}; give each item one row and one column")
        found[place] = _losses(column.keep(is_item), rows == place)
    if lacking := sorted(set(rows.tolist()) - found.keys()):
        raise items.error(lacking, "names no column of the matrix; give each item one row and one column")
    wins = np.stack([found[place] for place in range(len(rows))], axis=1)
    at, across = np.nonzero(wins)
    winner, loser = (across, rows[at]) if rows_lost(labels) else (rows[at], across)
    return items, winner, loser, wins[at, across]


def rows_lost(labels: Column) -> bool:
    """Whether the corner says that the matrix is the other way round, as 'Loser / winner' does."""
    return fold(labels.name).startswith(("loser", "敗者", "패자"))


def _items_named_like_totals(labels: Column, columns: list[Column]) -> set[str]:
    """All and Total are brands too. An item has a row and a column, no count where they meet, and sums nothing."""
    down = np.array([fold(text) for text in labels.cells.texts()])
    lines = {fold(column.name): np.nan_to_num(column.cells.numbers) for column in columns}
    others = ~np.isin(down, _TOTALS)
    sums = sum((line for name, line in lines.items() if name not in _TOTALS), np.zeros(len(down)))
    return {
        name
        for name in lines.keys() & set(down) & set(_TOTALS) - {"wins", "losses"}
        if not lines[name][down == name].any() and 2 * np.isclose(lines[name], sums)[others].sum() <= others.sum()
    }


def _losses(column: Column, is_diagonal: Array) -> Array:
    """The diagonal may hold a mark, such as x, but no count."""
    kinds = np.where(is_diagonal & (column.cells.kinds == TEXT), NO_ANSWER, column.cells.kinds)
    losses = counts(replace(column, cells=replace(column.cells, kinds=kinds)))
    for at in np.flatnonzero(is_diagonal & (losses > 0)):
        raise column.error(int(at), f"compares {quoted(column.name)} with itself; empty it, or write 0")
    return losses
