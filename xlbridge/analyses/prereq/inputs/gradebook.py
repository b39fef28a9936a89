"""A gradebook: a row a student and a column an item."""

import numpy as np

from xlbridge.analyses.prereq.inputs import exports, scores, students, tags
from xlbridge.analyses.prereq.inputs.columns import find_items, lists_items
from xlbridge.analyses.prereq.inputs.exports import Item
from xlbridge.analyses.prereq.inputs.marked import Marked, Reading, check_size, in_order
from xlbridge.analyses.prereq.inputs.maxima import MaximaRow, without_maxima
from xlbridge.analyses.prereq.inputs.qmatrix import QMatrix
from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.core.arrays import Array
from xlbridge.core.errors import InputError
from xlbridge.core.text import listed, quoted
from xlbridge.tables.cells import EMPTY, TEXT
from xlbridge.tables.first_row import with_true_header, without_repeated_headers
from xlbridge.tables.summaries import without_summaries
from xlbridge.tables.table import Labels, Table


def read(table: Table, qmatrix: QMatrix | None, reading: Reading) -> Marked:
    # Beside 'Student', the question numbers 1.1 and 1.2 are no first row of scores.
    is_headed = bool(table.with_role("student", "name"))
    table, row = without_maxima(without_repeated_headers(table) if is_headed else with_true_header(table))
    table = without_summaries(table, of_people=True)
    notes = list(table.notes)
    export = exports.recognise(table)
    if qmatrix:
        qmatrix = qmatrix.facing([item.name for item in (export[1] if export else map(Item.of, table.columns))])
    tool, items = export or ("", find_items(table, qmatrix, reading, notes))
    items = _graded(items, qmatrix, notes)
    if not items:
        raise _no_scores(table)
    if qmatrix:
        names = [(item.name, item.points.column.name) for item in items]
        places = qmatrix.rows_for(names, lambda at, problem: table.header_error(items[at].points.column, problem))
        needs, components = qmatrix.needs[places], qmatrix.components
        notes += qmatrix.notes(places)
    else:
        own = Labels.of([item.name for item in items])
        needs, components = own.codes[:, None] == np.arange(len(own.names)), own.names
    check_size(table.origin, len(items), len(components))
    maxima = _maxima(items, row, qmatrix.maxima[places] if qmatrix else np.nan, reading.max_score)
    if tool == exports.MICROSOFT:
        maxima = _all_or_nothing(items, maxima, notes)
    maxima = np.nan_to_num(maxima, nan=1)

    counted_items = np.flatnonzero(needs.any(axis=1))
    shares = np.array([_shares(items[at], maxima[at]) for at in counted_items]).reshape(-1, len(table.rows))
    scored = {item.points.column for item in items}
    others = [column for column in table.columns if column not in scored]
    student = students.identify(table, others, is_export=bool(tool), notes=notes)
    kept = students.first_attempts(table, student, ~np.isnan(shares).all(axis=0), reading.attempts, notes)
    item = np.repeat(counted_items.astype(np.int32), kept.sum())
    answers = Answers(np.tile(student[kept], len(shares)), item, shares[:, kept].ravel(), needs)
    answers, components, more = in_order(answers, [item.name for item in items], components)
    layout = f"{tool} export" if tool else "gradebook"
    return Marked(answers, components, table.origin, table.source, layout, notes + more)


def _maxima(items: list[Item], row: MaximaRow, of_qmatrix: Array | float, max_score: float | None) -> Array:
    """Each item's maximum score from the first place that has it, or NaN."""
    in_row = np.array([row.numbers.get(item.points.column.position, np.nan) for item in items])
    others: list[Array | float] = [np.array([item.maximum for item in items]), of_qmatrix, max_score or np.nan]
    maxima = np.full(len(items), np.nan)
    for given in [*others, in_row] if row.may_be_best else [in_row, *others]:
        maxima = np.where(np.isnan(maxima), given, maxima)
    return maxima


def _no_scores(table: Table) -> InputError:
    worded = [column for column in table.columns[1:] if not table.role(column) and column.cells.count(TEXT)]
    if len(worded) > 1:
        return worded[0].error(int((worded[0].cells.kinds == TEXT).argmax()), f"is not a score; {scores.WAY_OUT}")
    return table.origin.error(
        "no column holds scores; give a row a student and a column a question, "
        "or a row an answer under the headers 'student', 'topic' and 'score'"
    )


def has_scores(table: Table) -> bool:
    """Whether this may be a gradebook. A Q-matrix is not: it lists items."""
    if exports.recognise(table):
        return True
    return not lists_items(table) and sum(Item.of(column).points.are_scores for column in table.columns) > 1


def _graded(items: list[Item], qmatrix: QMatrix | None, notes: list[str]) -> list[Item]:
    """A form gives every question a score column, also one that asks for the student's name."""
    find = tags.Lookup(qmatrix.items if qmatrix else [])

    def is_graded(item: Item) -> bool:
        points = item.points
        is_scored = (~np.isnan(points.earned) & (points.out_of != 0)).any() or points.unreadable.any()
        return item.maximum != 0 and bool(is_scored or find(item.name) is not None)

    graded = list(filter(is_graded, items))
    if ungraded := [quoted(item.name) for item in items if not is_graded(item)]:
        notes.append(f"Left out, as they carry no points: {listed(ungraded, 10)}.")
    return graded


def _all_or_nothing(items: list[Item], maxima: Array, notes: list[str]) -> Array:
    """Microsoft Forms gives no maxima, but a question that it marked by itself shows only 0 and its full points."""
    given = [np.unique(item.points.earned[item.points.earned > 0]) for item in items]
    full = np.array([points[0] if len(points) == 1 else np.nan for points in given])
    if (np.isnan(maxima) & (full != 1) & ~np.isnan(full)).any():
        notes.append("The file gives no maximum scores, so a question with only one score above 0 has that as its own.")
    return np.where(np.isnan(maxima), full, maxima)


def _shares(item: Item, maximum: float) -> Array:
    is_identity = len(np.unique(item.points.earned[:50])) == len(item.points.earned[:50]) > 5
    shares = item.points.shares(maximum, ", or head the column 'student' if it names them" * is_identity)
    if item.answer and (is_blank := item.answer.cells.kinds == EMPTY).any() and not is_blank.all():
        shares[is_blank & (shares == 0)] = np.nan  # forms give a skipped question 0 points
    return shares
