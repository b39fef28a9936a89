"""A gradebook: which columns are its items, and what their full marks are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.messages import say, say_later
from xlbridge.tables import column_types as types
from xlbridge.tables.cells import TEXT
from xlbridge.tables.column import Column
from xlbridge.tables.detect import marks, rows, student_groups, totals, words
from xlbridge.tables.detect.columns import typed
from xlbridge.tables.names import fold, stem, words_of
from xlbridge.tables.reading import DATA, Entry
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table

NO_ITEM = say("not being items")
_OUT_OF = re.compile(r"(?<=\w)\s*(/\s*[\d.,]+|%)$")
# The last is Moodle's Grade/10.00.
_TEST_TOTAL = re.compile(r"(?i)^total (score|points|marks)|\btotal$|^[^/]*[^\s\d]/\d+[.,]\d+$")
_ABOUT_STUDENTS = ("student", "name", "attempt", "moment", "class")
_NO_SCORES = (*_ABOUT_STUDENTS, "version", "group", "background")
_ALMOST_THE_SAME = 0.9  # a correlation


def role_hint(header: str) -> str | None:
    """What a header hints at in a log, a gradebook, a Q-matrix or a curriculum."""
    role = "background" if _TEST_TOTAL.search(header) else words.hint(_OUT_OF.sub("", header), "classroom")
    return role or ("background" if words.hint(header) in ("export", "timestamp", "remark", "note") else None)


def assign(table: Table, clues: Clues) -> Table:
    _refuse_other_layouts(table)
    scored = table.replacing(marks.as_scores(column, clues.scale) for column in table.with_role(None, DATA))
    table, in_row, may_be_best = _without_row_of_maxima(scored, clues)
    table = typed(rows.without_totals(table, of_people=True))
    export = marks.of_export(table)
    table = table.replacing(export[1]) if export else _with_columns_of_maxima(table)
    # Each item that the Q-matrix has, with the full marks that it gives or NaN.
    known = clues.options["qmatrix"](table.with_role(None, DATA)) if "qmatrix" in clues.options else None
    if export:
        table = table.assign(export[1], DATA, say("its header is that of a score in such an export"))
        table = table.stating(layout=Entry(f"{export[0]} export", say("the headers are those of such an export")))
    else:
        table = _with_items(table, known, in_row, clues.options.get("max_score") or 1)
        table = table.stating(layout=Entry("gradebook", say("several columns hold scores")))
    for role in _ABOUT_STUDENTS:
        headed = [column for column in table.free if role_hint(column.name) == role and not table.find(role)]
        table = table.assign(headed, role, say("its header says so"))
    if not export and not (
        table.find("attempt") and table.with_role("student", "name")
    ):  # there, an ID numbers the rows
        table = table.assign(
            (each for each in table.free if fold(each.name) == "id"), "student", say("its header says so")
        )
    if not table.with_role("student", "name"):
        first = [
            column
            for column in table.columns[:1]
            if column.is_text or table.types[column.position] in (types.LABEL, types.SEQUENCE)
        ]
        table = table.assign(first if not export else [], "name", say("it is the first column"))
    table = student_groups.assign(table, role_hint)
    table = table.ignoring(table.free, NO_ITEM)

    def with_full_marks(column: Column) -> Column:
        own, outside = (
            in_row.get(column.position, np.nan),
            [(known or {}).get(column.position, np.nan), clues.options.get("max_score", np.nan)],
        )
        if not may_be_best and not isinstance(column.maximum, np.ndarray) and not np.isnan(own):
            column = replace(column, maximum=own)
        given: Sequence[float] | Array = (
            np.unique(column.cells.numbers[column.cells.numbers > 0]) if export and export[0] == marks.MICROSOFT else []
        )
        # Microsoft Forms gives no maxima, but a question that it marked by itself shows only 0 and its full points.
        for maximum in (own if not may_be_best else np.nan, *outside, own, given[0] if len(given) == 1 else 1):
            column = marks.with_maximum(column, maximum)
        return column

    return table.replacing(map(with_full_marks, table.data))


def _refuse_other_layouts(table: Table) -> None:
    first = table.columns[0]
    hints = [role_hint(column.name) for column in table.columns]
    if (
        hints[0] in ("item", "kc")
        and first.is_text
        and not {"student", "name"} & {*hints, *map(table.role, table.columns)}
    ):
        raise table.origin.error(
            say(
                "the column {title} gives each row a question or a topic, but no column names the student",
                title=first.title,
            ),
            say("turn the table so that it has a row a student"),
            say("add a column headed 'student'"),
        )
    # Under 'Topic 1', 'Score 1', 'Topic 2' and 'Score 2', a column of scores may mix several topics.
    hints = [role_hint(stem(column.name) or column.name) for column in table.columns]
    topics = [table.columns[at] for at, pair in enumerate(pairwise(hints)) if pair == ("kc", "correct")]
    if len(topics) > 1 and topics[1].is_text:
        raise table.header_error(
            topics[1],
            say_later("{cell} holds {value}, which starts a second pair of topic and score"),
            say("put the pairs under one another, with the student in each row"),
            say("give each topic a column of scores under its own name"),
        )


def _speaks_of_points(label: str) -> bool:
    return role_hint(label) == "correct" or (
        role_hint(label) == "background" and _topic(label, "correct") != fold(label)
    )


def _topic(header: str, *roles: str) -> str:
    """A header less its words for these roles: 'Quiz - Max Points' gives 'quiz'."""
    return "".join(word for word in words_of(header) if role_hint(word) not in roles)


def _without_row_of_maxima(table: Table, clues: Clues) -> tuple[Table, dict[int, float], bool]:
    """The table less a row such as 'Points possible', what that says by position, and whether it may be best scores."""
    labels = {at: table.row_label(at) for at in rows.edges(table) if table.rows[at] not in table.kept}
    called = [at for at, text in labels.items() if role_hint(text) == "max" or (at == 0 and _speaks_of_points(text))]
    if not called:
        return table, {}, False
    is_plain = np.array([role_hint(column.name) not in _NO_SCORES for column in table.columns])
    numbers = np.where(is_plain, rows.numbers_of(table), np.nan)
    students = np.delete(
        np.arange(len(numbers)), [at for at, text in labels.items() if at in called or totals.statistic_of(text)]
    )
    best = np.fmax.reduce(numbers[students], initial=0)
    found = []
    for at in sorted(called, key=lambda at: bool(totals.statistic_of(labels[at]))):
        is_apart = (students > at).all() or (students < at).all()
        if not is_apart or np.mean((best > numbers[at])[~np.isnan(numbers[at])].tolist() or [1]) > 0.25:
            continue  # a student, since the others do better
        is_a_name = words.meaning("people", labels[at]) and (numbers[at] % 5 > 0).any()
        if ((numbers[at] > 1).any() and not is_a_name) or rows.lacks_words(table, at, called):
            found.append(at)
        elif not totals.statistic_of(labels[at]):
            raise table.ask_about_row(at, say_later("{cell}, {value}, may be a student or may give the full marks"))
    if not found:
        return table, {}, False
    at = found[0]
    may_be_best = bool(totals.statistic_of(labels[at]) and (students < at).all() and not (numbers[at] > best).any())
    given = {column.position: float(most) for column, most in zip(table.columns, numbers[at], strict=True) if most >= 0}
    # Canvas writes '(read only)' there, over the columns that it works out.
    derived = [column for column in table.free if column.cells.kinds[at] == TEXT and marks.are_scores(column)]
    return table.ignoring(derived, totals.SUMMARY).leaving_out(found, say("the full marks")), given, may_be_best


def _with_columns_of_maxima(table: Table) -> Table:
    """'Quiz - Max Points' gives the full marks of 'Quiz', and a plain 'Max' those of the column before it."""
    columns = [column for column in table.with_role(None, DATA, "max") if marks.are_scores(column)]
    if not any(_may_be_maxima(table, column) for column in columns):
        return table
    topics = {column: _topic(f"{column.group} {column.name}", "max", "correct") for column in columns}
    scores = [column for column in columns if not _may_be_maxima(table, column)]
    for most in (column for column in columns if column not in scores):
        before = [column for column in scores if column.position < most.position][-1:]
        named = [column for column in scores if topics[column] == topics[most] != ""]
        is_plain = most.distinct == 1 and (most.cells.numbers[0] > 1 or len(columns) - len(scores) > 1)
        score = next(iter(named or (before if table.is_given(most) or (is_plain and not topics[most]) else [])), None)
        if score and (table.is_given(most) or not (score.cells.numbers > most.cells.numbers).any()):
            score = replace(score, label=score.group) if score.group and role_hint(score.name) == "correct" else score
            table = table.replacing([marks.with_maximum(score, most.cells.numbers.astype(float))])
            table = table.assign([most], "max", say("it is never below its scores"))
    return table


def _may_be_maxima(table: Table, column: Column) -> bool:
    parts = [column.name, *words_of(column.name), column.name[-2:]]
    return table.role(column) == "max" or (not table.is_given(column) and "max" in map(role_hint, parts))


def _with_items(
    table: Table, known: Mapping[int, float] | None, in_row: Mapping[int, float], usual_most: float
) -> Table:
    """The columns that the Q-matrix names, and any others that hold scores like them."""
    table = table.assign(
        (column for column in table.free if column.position in (known or ())), DATA, say("the Q-matrix names it")
    )
    first = table.columns[0]
    is_numbering = (
        table.types[first.position] in (types.LABEL, types.SEQUENCE) and not (np.diff(first.cells.numbers) <= 0).any()
    )
    scores = [
        column
        for column in table.free
        if marks.are_scores(column)
        and not column.is_index
        and not (column is first and (is_numbering or table.types[first.position] == types.LABEL))
    ]
    if known is not None:  # one word all the way down, as F for the term, is no question that the Q-matrix lacks
        scores = [
            column for column in scores if not role_hint(column.name) and not (column.answers and column.distinct == 1)
        ]
    plain = [column for column in (*table.data, *scores) if not role_hint(column.name)]
    most = np.fmax.reduce([usual_most, *(np.nanmax(column.cells.numbers, initial=0) for column in plain)])
    alike = [
        column
        for column in scores
        if column in plain or _is_like_an_item(table, column, plain, max(most, in_row.get(column.position, 0)))
    ]
    table = totals.without_total_columns(table, sorted([*table.data, *alike], key=lambda column: column.position))
    for column in alike:
        is_between = bool(plain) and plain[0].position < column.position < plain[-1].position
        if role_hint(column.name) in _NO_SCORES and not is_between and table.role(column) is None and not table.only:
            raise table.ask_about_column(
                column, say("the column {title} may be an item or may describe the students", title=column.title)
            )
    return table.assign(alike, DATA, say("it holds scores"))


def _is_like_an_item(table: Table, column: Column, items: Sequence[Column], most: float) -> bool:
    """For a column of numbers whose header hints that it is something else, such as Class or Percent."""
    numbers, hinted = column.cells.numbers, role_hint(column.name)
    if (numbers > np.fmax(column.maximum, most)).any():
        return False
    if items and column.answers and not any(column.answers.keys() & item.answers.keys() for item in items):
        return False  # such as Pass and Fail beside points
    if hinted in _NO_SCORES:
        names = [each for each in table.columns if role_hint(each.name) in ("student", "name") and each.is_text]
        is_before_names = bool(names and items) and column.position < names[0].position < items[0].position
        is_repeated = (
            hinted == "attempt" and any(each.distinct < len(numbers) for each in names) and not (numbers == 0).any()
        )
        is_sorted = len(numbers) > 12 and (np.diff(numbers) >= 0).all()
        return not (is_before_names or is_repeated or is_sorted or table.types[column.position] == types.LABEL)
    if not items or column.distinct < 4:
        return True
    mean = np.ma.masked_invalid([item.cells.numbers for item in items]).mean(axis=0).filled(np.nan)
    both = np.stack([numbers, mean]).clip(0, 1e9)[:, ~np.isnan(numbers) & ~np.isnan(mean)]
    return not (both.shape[1] > 7 and np.ptp(both, axis=1).all() and np.corrcoef(both)[0, 1] > _ALMOST_THE_SAME)
