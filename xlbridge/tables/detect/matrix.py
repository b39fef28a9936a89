"""A square matrix of wins, known by having the same labels down its side as along its top."""

from dataclasses import replace

import numpy as np

from xlbridge.core.arrays import text_column
from xlbridge.core.messages import say
from xlbridge.tables.cells import NUMBER, Cells
from xlbridge.tables.detect import totals, words
from xlbridge.tables.detect.columns import REMARKS
from xlbridge.tables.names import loose_key, words_of
from xlbridge.tables.reading import DATA, Entry
from xlbridge.tables.table import Table


def as_matrix(table: Table) -> Table | None:
    """The table with its labels in a column of the role 'winner', or of 'loser' if the corner says so."""
    if len(table.rows) > len(table.columns) + 2 or not len(table.rows):
        return None
    first, across = table.columns[0], {loose_key(column.name) for column in table.columns}

    def is_mirrored(down: list[str]) -> bool:
        return (
            len(across.intersection(map(loose_key, down)) - {""}) >= max(2, len(down) / 2)
            and len(set(down)) > len(down) - 2
        )

    if is_mirrored(table.margin_texts):
        table = _with_labels(table, table.margin_texts)
    elif not is_mirrored(first.cells.texts()) or (
        len(table.columns) > 2 and all(each.is_text for each in table.columns[1:3])
    ):
        if not _is_bare_square(table):
            return None
        numbers = [str(number) for number in range(1, len(table.rows) + 1)]
        table = table.replacing(replace(column, name=name) for column, name in zip(table.columns, numbers, strict=True))
        table = _with_labels(table, numbers).noting(
            say("The matrix has no labels, so its items are numbered from the top.")
        )
    labels = table.columns[0]
    corner = words.meaning("comparisons", "".join(words_of(labels.name)[:1]))
    if corner == "loser":
        table = table.noting(say("As its corner says {title}, each column's item beat the row's.", title=labels.title))
    table = _without_margins(
        table.assign([labels], "loser" if corner == "loser" else "winner", say("its names head the columns too"))
    )
    table = table.assign(table.free, DATA, say("its header names a row too"))
    return table.stating(layout=Entry("matrix", say("the rows and the columns have the same names")))


def _with_labels(table: Table, labels: list[str]) -> Table:
    """With a column of labels before the first, which takes the place of its cells in a message."""
    first = table.columns[0]
    column = replace(first, name="", position=-1, cells=Cells.of(text_column(labels)), is_index=True)
    return replace(table, columns=(column, *table.columns), types={**table.types, -1: "label"})


def _is_bare_square(table: Table) -> bool:
    """Nothing but numbers, with nothing or an even chance on the diagonal."""
    if any(column.name for column in table.columns) or len(table.rows) != len(table.columns) or len(table.rows) < 2:
        return False
    diagonal = np.array([column.cells.numbers[at] for at, column in enumerate(table.columns)], float)
    return all((column.cells.kinds <= NUMBER).all() for column in table.columns) and set(np.nan_to_num(diagonal)) <= {
        0,
        0.5,
    }


def _without_margins(table: Table) -> Table:
    """An item has a row and a column, no count where they meet, and sums nothing. All and Wins are names too."""
    labels = table.columns[0]
    rows = {loose_key(text): at for at, text in enumerate(labels.cells.texts())}
    columns = {loose_key(column.name): column for column in table.with_role(None, DATA)}
    called = {
        name for name in {*rows, *columns} if totals.statistic_of(name) or words.meaning("matrix", name) == "margin"
    }
    wins = np.nan_to_num(
        np.array([column.cells.numbers for name, column in columns.items() if name not in called], float)
    )
    is_item = np.array([loose_key(text) not in called for text in labels.cells.texts()])

    def is_margin(name: str) -> bool:
        if name not in rows or name not in columns:
            return True
        own = np.nan_to_num(columns[name].cells.numbers.astype(float))
        return bool(own[rows[name]] > 0.5 and own[rows[name]] != 50) or (
            totals.is_sum(own[is_item], wins[:, is_item], 2)
            and totals.is_sum(wins[:, rows[name]], wins[:, is_item].T, 2)
        )

    margins = set(filter(is_margin, called))
    remarks = [
        column for name, column in columns.items() if name not in rows and words.hint(name) in ("remark", "note")
    ]
    table = table.ignoring(remarks, REMARKS).ignoring(
        (columns[name] for name in margins & columns.keys()), totals.SUMMARY
    )
    return table.leaving_out([rows[name] for name in margins & rows.keys()], totals.SUMMARY)
