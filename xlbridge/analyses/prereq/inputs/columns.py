"""Which columns of a gradebook are its items."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from xlbridge.analyses.prereq.inputs import tags
from xlbridge.analyses.prereq.inputs.exports import Item
from xlbridge.analyses.prereq.inputs.marked import Reading
from xlbridge.analyses.prereq.inputs.qmatrix import QMatrix
from xlbridge.core.text import listed
from xlbridge.tables.aliases import classroom_role, fold, stem
from xlbridge.tables.labels import are_serial, is_index
from xlbridge.tables.table import Column, Table

_MAY_BE_TOPICS = {"summary", "correct", "before", "after", "kc", "item", "max"}
_ALMOST_THE_SAME = 0.9  # a correlation
_MOST_DOUBTFUL = 20  # so many headers such as 'Points (Q1)', and no others, are the items
_VERDICTS = {"pass", "passed", "pass/fail", "result", "outcome", "合否", "결과", "합격여부"}
_ROWS_SEEN = 1000
_FEWEST_TO_PROVE = 8  # students, among whom a column is the sum or the mean of the others


def lists_items(table: Table) -> bool:
    return table.role(table.columns[0]) in ("item", "kc") and not table.with_role("student", "name")


def find_items(table: Table, qmatrix: QMatrix | None, reading: Reading, notes: list[str]) -> list[Item]:
    """The columns that the Q-matrix names, and any others that hold scores and have no other role."""
    if lists_items(table) and table.columns[0].is_text:
        raise table.origin.error(
            f"the column {table.columns[0].title} gives each row a question or a topic, but no column names the "
            "student; turn the table so that it has a row a student, or add a column headed 'student'"
        )
    _refuse_pairs(table)
    every = [Item.of(column) for column in table.columns]
    if not any(item.name for item in every):
        every = [item for item in every if item.points.are_scores and not _is_numbering(item.points.column)]
        return [replace(item, name=str(number)) for number, item in enumerate(every, 1)]
    scored = [item for item in every if not (item.points.column.is_text and fold(item.name) in _VERDICTS)]
    plain = _without_totals([item for item in scored if _is_plain(table, item)])
    chosen = _by_qmatrix(table, every, plain, qmatrix) if qmatrix else _by_header(table, scored, plain, reading)
    items = [item for item in every if item in chosen]
    for item in items:
        if not item.name:
            raise table.header_error(item.points.column, "names no item; give it a header")
    unused = [item.points.column for item in every if item.name and item not in chosen]
    if names := [column.title for column in unused if table.role(column) not in ("student", "name", "attempt")]:
        notes.append(f"Columns not read as items: {listed(names, 10)}. A Q-matrix that names one makes it an item.")
    return items


def _is_plain(table: Table, item: Item) -> bool:
    column = item.points.column
    return table.role(column) is None and item.points.are_scores and not _is_index(table, column)


def _without_totals(items: list[Item]) -> list[Item]:
    """Whatever its header, a first or last column goes if it is the sum, the mean or the percentage of the others."""
    for at in (-1, 0):
        if len(items) > 2 and _sums_up(items[at], others := [item for item in items if item is not items[at]]):
            items = others
    return items


def _sums_up(item: Item, others: list[Item]) -> bool:
    earned = item.points.earned
    given = np.flatnonzero(~np.isnan(earned))[:_ROWS_SEEN]
    if len(given) < _FEWEST_TO_PROVE or len(np.unique(earned[given])) < 3:
        return False
    rest = np.array([other.points.earned[given] for other in others]).clip(0, 1e9)
    total = np.nansum(rest, axis=0)
    mean = total / np.isfinite(rest).sum(axis=0).clip(1)
    summaries = ((total, 1e-6), (mean, 0.0051), (mean * 100, 0.51))
    return any(np.allclose(earned[given], summary, rtol=0, atol=rounding) for summary, rounding in summaries)


def _by_qmatrix(table: Table, every: list[Item], plain: list[Item], qmatrix: QMatrix) -> set[Item]:
    """Plain scores that it lacks come too, to be refused. One word all the way down, as F for the term, is no score."""
    find = tags.Lookup(qmatrix.items)

    def is_named(item: Item) -> bool:
        column = item.points.column
        return (find(item.name), find(column.name)) != (None, None) and table.role(column) not in table.roles

    def is_one_word(column: Column) -> bool:
        return column.is_text and len(set(column.cells.texts())) == 1

    return {*filter(is_named, every), *(item for item in plain if not is_one_word(item.points.column))}


def _by_header(table: Table, every: list[Item], plain: list[Item], reading: Reading) -> set[Item]:
    doubtful = [item for item in every if table.role(item.points.column) in _MAY_BE_TOPICS and item.points.are_scores]
    if not plain and len(doubtful) > _MOST_DOUBTFUL:
        return set(doubtful)
    topics = [item for item in doubtful if _is_topic(item, plain or [x for x in doubtful if x is not item], reading)]
    return {*plain, *topics}


def _refuse_pairs(table: Table) -> None:
    """Under 'Topic 1', 'Score 1', 'Topic 2' and 'Score 2', a column of scores may mix several topics."""
    roles = [classroom_role(stem(column.name) or column.name) for column in table.columns]
    topics = [table.columns[at] for at, pair in enumerate(pairwise(roles)) if pair == ("kc", "correct")]
    if len(topics) > 1 and topics[1].is_text:
        raise table.header_error(
            topics[1],
            "starts a second pair of topic and score; put the pairs under one another, with the student in each row, "
            "or give each topic a column of scores under its own name",
        )


def _is_numbering(column: Column) -> bool:
    return are_serial(column.cells.numbers) and bool((np.diff(column.cells.numbers) > 0).all())


def _is_index(table: Table, column: Column) -> bool:
    return is_index(table, column) or (column is table.columns[0] and _is_numbering(column))


def _is_topic(item: Item, others: list[Item], reading: Reading) -> bool:
    """Whether a column such as 'Mean' holds scores on that topic, and not a summary of the other columns."""
    earned, highest = item.points.earned, np.fmax(item.maximum, reading.max_score or 1)
    if not others or (earned > highest).any():
        return False
    rest = np.ma.masked_invalid([other.points.earned for other in others]).mean(axis=0).filled(np.nan)
    both = np.stack([earned, rest]).clip(0, 1e9)[:, ~np.isnan(earned) & ~np.isnan(rest)]
    return not (both.size and np.ptp(both, axis=1).all() and np.corrcoef(both)[0, 1] > _ALMOST_THE_SAME)
