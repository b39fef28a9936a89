"""A square matrix: the row item beat the column item so many times, or in such a share of their comparisons."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank.input.names import Names
from xlbridge.analyses.rank.input.rows import counts
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say, say_later
from xlbridge.tables.cells import NO_ANSWER, TEXT
from xlbridge.tables.table import Table


def read_matrix(table: Table, home: bool, notes: list[str]) -> tuple[Comparisons, Names, None]:
    if home:
        raise table.origin.error(
            say("a matrix does not say who was at home"), say("leave out {--home}"), say("give a row for each pair")
        )
    (labels,) = table.with_role("winner", "loser")
    labels.distinct_labels()
    items, remedy = Names.of([labels]), say("give each item one row and one column")
    (rows,) = items.codes
    wins, columns = np.zeros((len(rows), len(rows))), {}
    for column in table.data:
        place = items.find(column.name)
        if place is None:
            raise table.header_error(
                column, say_later("{cell} holds {value}, which names no row of the matrix"), remedy
            )
        if place in columns:
            raise table.header_error(column, say_later("{cell} holds {value}, which names another column too"), remedy)
        is_crossed_out = (rows == place) & (column.cells.kinds == TEXT)
        cells = replace(column.cells, kinds=np.where(is_crossed_out, NO_ANSWER, column.cells.kinds))
        wins[rows, place] = counts(replace(column, cells=cells))
        columns[place] = column
    if lacking := sorted(set(rows.tolist()) - columns.keys()):
        raise items.error(lacking, say_later("{cell} holds {value}, which names no column of the matrix"), remedy)
    wins = _without_shares(wins, notes)
    for place, column in columns.items():
        column.refuse(
            (rows == place) & (wins[place, place] > 0),
            say_later("{cell} holds {value}, which compares {item} with itself", item=column.title),
            say("empty it"),
            say("write 0"),
        )
    if table.role(labels) == "loser":
        wins = wins.T
    winner, loser = np.nonzero(wins)
    results = np.zeros((3, len(winner)))
    results[0] = wins[winner, loser]
    return Comparisons(winner, loser, results, np.zeros(len(winner), np.intp), None, len(items.names), 1), items, None


def _without_shares(wins: Array, notes: list[str]) -> Array:
    """Shares of 1 or of 100 as one comparison a pair. They have an even diagonal, or fractions that no ties give."""
    pairs = (wins + wins.T)[~np.eye(len(wins), dtype=bool)]
    wholes = [whole for whole in (1, 100) if np.allclose(pairs[pairs > 0], whole, rtol=0.02)]
    if not wholes:
        return wins
    whole = wholes[0]
    is_even = (np.diag(wins) == whole / 2).all()
    if is_even or (wins % 0.5 > 0).any():
        notes.append(
            say(
                "The matrix holds shares, so each pair counts as one comparison and the intervals are wide; "
                "give the counts for true ones."
            )
        )
        shares: Array = wins / whole - np.eye(len(wins)) * is_even / 2
        return shares
    if whole == 100:
        notes.append(say("Each pair is read as 100 comparisons. If these are percentages, write them as 75% or 0.75."))
    return wins
