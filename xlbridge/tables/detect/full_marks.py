"""The full marks of a gradebook's items, from a row or from columns of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from xlbridge.core.messages import say, say_later
from xlbridge.tables.cells import TEXT
from xlbridge.tables.column import Column
from xlbridge.tables.detect import marks, rows, totals, words
from xlbridge.tables.detect.classroom_headers import NO_SCORES, role_hint
from xlbridge.tables.names import fold, words_of
from xlbridge.tables.reading import DATA
from xlbridge.tables.table import Table

_MOST_BEATEN = 0.25  # the share of the items in which a student may score above a row of full marks


@dataclass(frozen=True)
class RowOfMaxima:
    """What a row such as 'Points possible' says, by the columns' positions. A last row 'Max' `may_be_best` scores."""

    maxima: Mapping[int, float] = field(default_factory=dict)
    may_be_best: bool = False


def settled(column: Column, row: RowOfMaxima, from_outside: Sequence[float], shows_full_points: bool) -> Column:
    """The item with the first full marks that are given. `from_outside` are the Q-matrix's and the option's, or NaN.

    Microsoft Forms gives none, but a question that it marked by itself `shows_full_points` or 0.
    """
    in_row = row.maxima.get(column.position, np.nan)
    if row.may_be_best:
        candidates = [*from_outside, in_row]
    else:
        candidates = [in_row, *from_outside]
        if not np.isnan(in_row) and not isinstance(column.maximum, np.ndarray):
            column = replace(column, maximum=in_row)  # the row overrules the header, but not the cells
    if shows_full_points:
        points = np.unique(column.cells.numbers[column.cells.numbers > 0])
        if len(points) == 1:
            candidates.append(points[0])
    for maximum in (*candidates, 1):
        column = marks.with_maximum(column, maximum)
    return column


def without_row(table: Table) -> tuple[Table, RowOfMaxima]:
    """The table less its rows of full marks, and what the first of them says."""
    labels = {at: table.row_label(at) for at in rows.edges(table) if table.rows[at] not in table.kept}
    called = [at for at, text in labels.items() if role_hint(text) == "max" or (at == 0 and _speaks_of_points(text))]
    if not called:
        return table, RowOfMaxima()
    statistics = [at for at, text in labels.items() if totals.statistic_of(text)]
    may_hold_scores = np.array([role_hint(column.name) not in NO_SCORES for column in table.columns])
    numbers = np.where(may_hold_scores, rows.numbers_of(table), np.nan)
    students = np.delete(np.arange(len(numbers)), [*called, *statistics])
    best = np.fmax.reduce(numbers[students], initial=0)
    found = []
    for at in sorted(called, key=lambda at: at in statistics):
        is_apart = (students > at).all() or (students < at).all()
        is_beaten = (best > numbers[at])[~np.isnan(numbers[at])]
        if not is_apart or not len(is_beaten) or is_beaten.mean() > _MOST_BEATEN:
            continue  # a student
        is_a_name = words.meaning("people", labels[at]) and (numbers[at] % 5 > 0).any()
        if ((numbers[at] > 1).any() and not is_a_name) or rows.lacks_words(table, at, called):
            found.append(at)
        elif at not in statistics:
            raise table.ask_about_row(at, say_later("{cell}, {value}, may be a student or may give the full marks"))
    if not found:
        return table, RowOfMaxima()
    at = found[0]
    may_be_best = at in statistics and (students < at).all() and not (numbers[at] > best).any()
    given = {column.position: float(most) for column, most in zip(table.columns, numbers[at], strict=True) if most >= 0}
    # Canvas writes '(read only)' there, over the columns that it works out.
    derived = [column for column in table.free if column.cells.kinds[at] == TEXT and marks.are_scores(column)]
    table = table.ignoring(derived, totals.SUMMARY).leaving_out(found, say("the full marks"))
    return table, RowOfMaxima(given, bool(may_be_best))


def with_columns(table: Table) -> Table:
    """'Quiz - Max Points' gives the full marks of 'Quiz', and a plain 'Max' those of the column before it."""
    columns = [column for column in table.with_role(None, DATA, "max") if marks.are_scores(column)]
    maxima = [column for column in columns if _may_be_maxima(table, column)]
    if not maxima:
        return table
    scores = [column for column in columns if column not in maxima]
    topics = {column: _topic(f"{column.group} {column.name}", "max", "correct") for column in columns}
    for most in maxima:
        named = [column for column in scores if topics[most] and topics[column] == topics[most]]
        before = [column for column in scores if column.position < most.position]
        is_plain = not topics[most] and most.distinct == 1 and (most.cells.numbers[0] > 1 or len(maxima) > 1)
        if named:
            table = _paired(table, named[0], most)
        elif before and (is_plain or table.is_given(most)):
            table = _paired(table, before[-1], most)
    return table


def _paired(table: Table, score: Column, most: Column) -> Table:
    if not table.is_given(most) and (score.cells.numbers > most.cells.numbers).any():
        return table
    if score.group and role_hint(score.name) == "correct":
        score = replace(score, label=score.group)
    table = table.replacing([marks.with_maximum(score, most.cells.numbers.astype(float))])
    return table.assign([most], "max", say("it is never below its scores"))


def _may_be_maxima(table: Table, column: Column) -> bool:
    if table.is_given(column) or table.role(column) == "max":
        return table.role(column) == "max"
    parts = [column.name, *words_of(column.name), column.name[-2:]]
    return "max" in map(role_hint, parts)


def _speaks_of_points(label: str) -> bool:
    if role_hint(label) == "background":
        return _topic(label, "correct") != fold(label)
    return role_hint(label) == "correct"


def _topic(header: str, *roles: str) -> str:
    """A header less its words for these roles: 'Quiz - Max Points' gives 'quiz'."""
    return "".join(word for word in words_of(header) if role_hint(word) not in roles)
