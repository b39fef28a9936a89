"""A gradebook of answers that are not marked yet, such as A to D: which columns its key marks."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from xlbridge.core.messages import say, say_later
from xlbridge.tables import choices
from xlbridge.tables.cells import DATE, ERROR, NUMBER
from xlbridge.tables.column import Column
from xlbridge.tables.detect import key_row, options, rows, totals
from xlbridge.tables.detect.answer_key import names_a_key
from xlbridge.tables.detect.classroom_headers import role_hint
from xlbridge.tables.names import stem
from xlbridge.tables.reading import DATA
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table


def fits(table: Table, clues: Clues) -> bool:
    if len(table.rows) < 3:
        return False
    labels = [table.columns[0].name, *map(table.row_label, rows.edges(table))]
    has_key = "key" in clues.options or any(map(names_a_key, labels))
    return has_key and sum(map(options.holds_options, table.columns[1:])) > 1


def marked(table: Table, clues: Clues) -> Table:
    """The gradebook with each column of raw answers as scores, and with its `key`.

    The clue `key` takes the columns that may be items and those that look like options. It gives the right answers by
    the columns' positions.
    """
    table = key_row.under_the_header(table)
    named_row = key_row.named(table, clues.options.get("key_row"))
    row = key_row.find(table, clues) if named_row is None else named_row
    is_given = "key" in clues.options and named_row is None
    if row is None and not is_given:
        return table
    students = table if row is None else table.leaving_out([row], say("the answer key"), kept_too=True)
    if row is not None and not names_a_key(table.row_label(row)):  # it may be a student, whom no note must name
        *others, own = students.left_out
        students = replace(students, left_out=(*others, replace(own, label="")))
    students = students.leaving_out(_summaries(students), totals.SUMMARY)
    open_ones = [each for each in students.with_role(None, DATA) if students.role(each) or not role_hint(each.name)]
    like_options = list(filter(options.holds_options, open_ones))
    in_row = {} if row is None else _in_row(table, row, open_ones)
    texts = clues.options["key"](students.with_role(None, DATA), like_options) if is_given else in_row
    if row is not None and any(not _are_alike(text, texts.get(at, text)) for at, text in in_row.items()):
        raise key_row.in_doubt(table, row)
    _refuse_unmarked(students, like_options, texts)
    for column in students.columns:
        if column.position in texts:
            key = options.key_of(texts[column.position], column)
            reason = say("marked by the key {key}", key=str(key))
            students = students.replacing([options.scored(column, key)]).assign([column], DATA, reason)
    return students


def _are_alike(one: str, other: str) -> bool:
    return (choices.letters(one) or choices.whole(one)) == (choices.letters(other) or choices.whole(other))


def _in_row(table: Table, row: int, columns: Sequence[Column]) -> dict[int, str]:
    """The right answers in the key's row. Beside letters, a number there is a total or the points of an essay."""
    texts = {column.position: column.cells[row : row + 1].texts()[0] for column in table.columns}
    keyed = [each for each in columns if texts[each.position].rstrip(":：") not in ("", table.row_label(row))]
    has_letters = any(map(options.holds_letters, keyed))
    return {
        each.position: texts[each.position] for each in keyed if _is_asked(each) and (each.is_text or not has_letters)
    }


def _is_asked(column: Column) -> bool:
    """Not the students' IDs or a date, which a scanner fills in for the key too."""
    is_label = column.distinct == len(column.cells) > options.MOST_OPTIONS
    return not (is_label or column.is_index or column.cells.count(DATE))


def _refuse_unmarked(table: Table, like_options: Sequence[Column], keyed: Collection[int]) -> None:
    """Letters among the items, or under a header like theirs, would otherwise pass for a group of students."""
    stems = {stem(column.name) for column in table.columns if column.position in keyed} - {None}
    for column in like_options:
        is_among_items = column.position > min(keyed, default=np.inf) or stem(column.name) in stems
        if column.position not in keyed and is_among_items and options.holds_letters(column):
            problem = say_later("the key has no answer for {value}, in {cell}")
            ignoring = say("leave the column out with {setting}", setting=table.setting("ignore", column))
            raise table.header_error(column, problem, say("add it to the key"), ignoring)


def _summaries(table: Table) -> list[int]:
    """First and last rows such as '% correct', which have a number under each column of letters.

    Numbers up to 5 may be those of the options, typed by a student, unless the row is named as a summary.
    """
    lettered = [column.cells for column in table.with_role(None, DATA) if options.holds_letters(column)]
    if len(lettered) < 2:
        return []
    are_figures = np.asarray(np.isin([cells.kinds for cells in lettered], (NUMBER, ERROR)).all(axis=0))

    def is_summary(at: int) -> bool:
        may_be_options = all(cells.numbers[at] in range(6) for cells in lettered)
        return not may_be_options or bool(totals.statistic_of(table.row_label(at))) or names_a_key(table.row_label(at))

    at_an_end = [at for at in rows.edges(table) if are_figures[at:].all() or are_figures[: at + 1].all()]
    return list(filter(is_summary, at_an_end))
