"""Best-worst sets. In each, the best has the rank 0, the worst 2, and the others 1."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank.input.entries import by_question, in_cells, in_header
from xlbridge.analyses.rank.input.grid import AnswerGrid, Entries, answers_of_rows, each_question, stacked
from xlbridge.analyses.rank.input.names import Names
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say, say_later
from xlbridge.tables.cells import label
from xlbridge.tables.column import Column
from xlbridge.tables.table import Table

_MARKS = {"best": 1, "worst": -1}


def of_picks(table: Table) -> AnswerGrid:
    questions = by_question(table.with_role("best", "worst"))
    shown = by_question(table.data)
    sources = [_sources(table, picks, shown.get(question, [])) for question, picks in questions.items()]
    names = Names.of([column for own in sources for column, _ in own])
    codes, items, marks = iter(names.codes), [], []
    for (question, picks), own in zip(questions.items(), sources, strict=True):
        named = np.concatenate([next(codes) for _ in own])
        lines = np.concatenate([at for _, at in own])
        if question in shown:
            entries = Entries([column for column, _ in own], lines, len(table.rows))
            entries.refuse_items_twice(named)
            items.append(entries.spread(named, -1))
        else:
            items.append(_all_picked(table, named, lines, is_listed=bool(picks[0].part.items)))
        marks.append(_marks(table, picks, names, items[-1]))
    lines, _ = each_question(table, len(questions))
    return _grid(names, stacked(items, -1), stacked(marks, np.nan), lines, has_order=bool(shown))


def _sources(table: Table, picks: list[Column], shown: list[Column]) -> list[tuple[Column, Array]]:
    """The cells that name a question's items, each with its row."""
    if listed := picks[0].part.items:
        return [(in_header(table, picks[0], listed), np.zeros(len(listed), np.intp))]
    return [in_cells(column)[:2] for column in shown or picks]


def _all_picked(table: Table, items: Array, lines: Array, is_listed: bool) -> Array:
    """Each row's set, where that is the same for all rows, or for all of one number."""
    column = None if is_listed else table.find("set")
    sets = column.labels().codes if column else np.zeros(len(table.rows), np.intp)
    members = np.unique(np.column_stack([sets[lines], items]), axis=0)
    return np.asarray(Entries([], members[:, 0], int(sets.max()) + 1).spread(members[:, 1], -1)[sets])


def _marks(table: Table, picks: list[Column], names: Names, items: Array) -> Array:
    marks = np.where(items < 0, np.nan, 0.0)
    for column in picks:
        named, lines, _ = in_cells(column)
        if column.part.is_by_position:
            is_picked = named.cells.numbers[:, None] == np.arange(1, items.shape[1] + 1)
        else:
            codes, values = named.factorised
            places = np.array([-2 if (at := names.find(label(value))) is None else at for value in values], np.intp)
            is_picked = places[codes, None] == items[lines]
        is_picked &= items[lines] >= 0
        problem = say_later("{cell} holds {value}, which is not in its set")
        named.refuse(~is_picked.any(axis=1), problem, say("write one of the items that were shown"), say("empty it"))
        problem = say_later("{cell} holds {value}, which is both the best and the worst of its set")
        named.refuse((is_picked & (marks[lines] != 0)).any(axis=1), problem, say("correct one of the two"))
        marks[lines] += is_picked * _MARKS[table.role(column) or ""]
    return marks


def of_marks(table: Table) -> AnswerGrid:
    questions, size = by_question(table.data), len(table.rows)
    names = Names.of([in_header(table, column, column.part.items) for column in table.data])
    codes = dict(zip(table.data, np.concatenate(names.codes), strict=True))
    items, marks = [], []
    for own in questions.values():
        grid = _checked(Entries(own, np.tile(np.arange(size), len(own)), size)).reshape(len(own), size).T
        marks.append(grid if table.fact("unranked") == "unseen" else np.nan_to_num(grid))
        items.append(np.tile([codes[column] for column in own], (size, 1)))
    lines, _ = each_question(table, len(questions))
    return _grid(names, stacked(items, -1), stacked(marks, np.nan), lines, has_order=False)


def of_rows(table: Table) -> AnswerGrid:
    names, (answers, lines) = Names.of(table.with_role("item")), answers_of_rows(table)
    entries = Entries(names.columns, answers, len(lines))
    entries.refuse_items_twice(names.codes[0])
    marks = np.zeros(len(answers))
    for column in table.with_role("mark", "best", "worst"):
        own = np.nan_to_num(_checked(replace(entries, columns=[column])))
        problem = say_later("{cell} marks an item as both the best and the worst of its set")
        column.refuse((own != 0) & (marks != 0), problem, say("correct one of the two"))
        marks += own * _MARKS.get(table.role(column) or "", 1)
    return _grid(names, entries.spread(names.codes[0], -1), entries.spread(marks), lines, has_order=False)


def _checked(entries: Entries) -> Array:
    problem = say_later("{cell} holds {value}, which marks neither the best nor the worst")
    marks = np.concatenate([column.numbers(problem) for column in entries.columns]).astype(float)
    entries.refuse(
        ~np.isin(np.nan_to_num(marks), (-1, 0, 1)), problem, say("write 1 for the best and -1 for the worst")
    )
    twice = say_later("{cell} holds {value}, but its set has such a pick already")
    entries.refuse_repeats(np.where(marks == 0, np.nan, marks), twice, say("correct one of the two"))
    return marks


def _grid(names: Names, items: Array, marks: Array, lines: Array, has_order: bool) -> AnswerGrid:
    took_first = np.where((marks == 1).any(axis=1), marks[:, 0] == 1, np.nan) if has_order else None
    has_worst, asked = (marks == -1).any(axis=1), np.zeros(len(lines), np.intp)
    return AnswerGrid(names, items, 1 - marks, has_worst, lines, [], asked, took_first=took_first)
