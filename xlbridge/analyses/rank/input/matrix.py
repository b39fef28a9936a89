"""A square matrix: the row item beat the column item so many times, or in such a share of their comparisons."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank.input.names import Names
from xlbridge.analyses.rank.input.rows import counts
from xlbridge.analyses.rank.maths.comparisons import Comparisons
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
        kinds = np.where(
            (rows == place) & (column.cells.kinds == TEXT), NO_ANSWER, column.cells.kinds
        )  # a mark such as x
        wins[rows, place], columns[place] = counts(replace(column, cells=replace(column.cells, kinds=kinds))), column
    if lacking := sorted(set(rows.tolist()) - columns.keys()):
        raise items.error(lacking, say_later("{cell} holds {value}, which names no column of the matrix"), remedy)
    pairs = (wins + wins.T)[~np.eye(len(wins), dtype=bool)]
    for whole in (1, 100):
        is_even = (np.diag(wins) == whole / 2).all()
        if (is_even or (whole == 1 and (wins % 0.5 > 0).any())) and np.allclose(pairs[pairs > 0], whole, rtol=0.02):
            wins = wins / whole - np.eye(len(wins)) * is_even / 2
            notes.append(
                say(
                    "The matrix holds shares, so each pair counts as one comparison and the intervals are wide; "
                    "give the counts for true ones."
                )
            )
    for place, column in columns.items():
        column.refuse(
            (rows == place) & (wins[place, place] > 0),
            say_later("{cell} holds {value}, which compares {item} with itself", item=column.title),
            say("empty it"),
            say("write 0"),
        )
    winner, loser = np.nonzero(wins if table.role(labels) == "winner" else wins.T)
    results = np.zeros((3, len(winner)))
    results[0] = (wins if table.role(labels) == "winner" else wins.T)[winner, loser]
    return Comparisons(winner, loser, results, np.zeros(len(winner), np.intp), None, len(items.names), 1), items, None
