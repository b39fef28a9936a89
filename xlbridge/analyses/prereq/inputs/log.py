"""A log: a row for each answer, or for each answer and component."""

from dataclasses import dataclass, replace

import numpy as np

from xlbridge.analyses.prereq.inputs import attempts, scores, students, tags
from xlbridge.analyses.prereq.inputs.exports import Item
from xlbridge.analyses.prereq.inputs.marked import Marked, Reading, check_size, in_order
from xlbridge.analyses.prereq.inputs.qmatrix import QMatrix
from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.core.arrays import Array, combinations, repeated
from xlbridge.core.text import listed, quoted
from xlbridge.tables.cells import category_key
from xlbridge.tables.first_row import without_repeated_headers
from xlbridge.tables.summaries import without_summaries
from xlbridge.tables.table import Column, Labels, Table

# With more of its rows at odds than this, a log does not repeat an item for each component: it reuses item numbers.
_MOST_AT_ODDS = 0.05


@dataclass(frozen=True, eq=False)
class _Rows:
    """Each row's student, item and cell of components, by number. With no such cell, the item stands for it."""

    student: Array
    item: Array
    component: Array
    items: list[str]
    components: list[str]

    def answer(self) -> Array:
        key: Array = self.student.astype(np.int64) * len(self.items) + self.item
        return key


def is_log(table: Table) -> bool:
    """A gradebook may have the columns 'Topic' and 'Score' too, but then it has others of scores."""
    kc, item = table.find("kc"), table.find("item")
    students = table.with_role("student", "name")
    if kc and sum(each.name == kc.name for each in table.columns) > 1:
        return False
    if table.find("correct"):
        if students and _has_a_row_a_student(table, students[0]):
            return False
        return bool(kc or item) and len(table.columns) < 60 and not any("[" in each.name for each in table.columns)
    return bool(kc and kc.is_text and (item or len(table.columns) <= 4) and (students or kc is not table.columns[0]))


def _has_a_row_a_student(table: Table, student: Column) -> bool:
    others = [each for each in table.columns if not table.role(each) and scores.Points.of(each).are_scores]
    return len(others) > 1 and len(set(student.cells.values.tolist())) == len(table.rows)


def read(table: Table, qmatrix: QMatrix | None, reading: Reading) -> Marked:
    table = without_repeated_headers(without_summaries(table))
    notes = list(table.notes)
    student, correct, kc, item = _columns(table, qmatrix, notes)
    rows = _number(student, item, None if qmatrix else kc)
    rows = replace(rows, student=students.within_classes(table, rows.student, rows.answer, notes))
    maximum: Array | float = float(np.nan_to_num(Item.of(correct).maximum, nan=reading.max_score or 1.0))
    if qmatrix and item:
        qmatrix = qmatrix.facing(rows.items)
        places = qmatrix.rows_for(
            [[name] for name in rows.items], lambda at, problem: item.error(int((rows.item == at).argmax()), problem)
        )
        maximum = np.where(np.isnan(qmatrix.maxima), maximum, qmatrix.maxima)[places][rows.item]
        notes += qmatrix.notes(places) + ["The Q-matrix took the place of the log's own components."] * bool(kc)
    if column := table.find("max"):
        maximum = np.where(np.isnan(given := scores.maxima(column)), maximum, given)
    score = scores.Points.of(correct).shares(maximum)

    rank, by = _ranks(table, rows, has_items=item is not None)
    kept = rank < reading.attempts
    notes += attempts.note(int((~kept).sum()), reading.attempts, by)
    if item:
        if kc and not qmatrix and _reuses_item_names(rows, rank, score):
            rows = _items_by_component(rows)
            notes.append("Items of one name have different scores under each component, so each counts on its own.")
        kept[_merge_repeats(rows, rank, score, correct)] = False

    if qmatrix:
        check_size(table.origin, len(rows.items), len(qmatrix.components))
        needs, components = qmatrix.needs[places], qmatrix.components
    else:
        needs, components = _needs(table, rows, notes)
        notes += ["No column is headed 'kc' or 'topic', so each item is a component."] * (not kc)
    answers = Answers(rows.student[kept], rows.item[kept], score[kept], needs)
    answers, components, more = in_order(answers, rows.items, components)
    return Marked(answers, components, table.origin, table.source, "log", notes + more)


def _needs(table: Table, rows: _Rows, notes: list[str]) -> tuple[Array, list[str]]:
    """The Q-matrix that the log's own rows give, and its components."""
    components, named = tags.components(rows.components, notes)
    check_size(table.origin, len(rows.items), len(components))
    needs = np.zeros((len(rows.items), len(components)), bool)
    for pair in np.unique(rows.item.astype(np.int64) * len(named) + rows.component).tolist():
        needs[pair // len(named), named[pair % len(named)]] = True
    if untagged := [quoted(rows.items[at]) for at in np.flatnonzero(~needs.any(axis=1))]:
        notes.append(f"Left out, as they have no component: {listed(untagged, 10)}.")
    return needs, components


def _columns(
    table: Table, qmatrix: QMatrix | None, notes: list[str]
) -> tuple[list[Column], Column, Column | None, Column | None]:
    """The columns that tell students apart, and those of the score, the component and the item."""
    ids = [column for column in table.columns if column.name.casefold() == "id"]
    known = sorted(table.with_role("student"), key=lambda column: "name" in column.name.casefold())
    student = known[:1] or table.with_role("name") or ids
    correct, item = _score_column(table), table.find("item")
    named = table.with_role("kc")
    kc = tags.finest(named, [] if qmatrix else notes) if named else None
    if not student:
        raise table.no_role("student", "the student, but each student's own scores are needed")
    if not correct:
        raise table.no_role("correct", "the scores")
    if qmatrix and not item:
        raise table.no_role("item", "the question, which the Q-matrix needs")
    return student, correct, kc, item


def _score_column(table: Table) -> Column | None:
    """Beside 'Score', a column 'Correct' may hold the answer key, and 'Points' what each item is worth."""

    def holds_marks(column: Column) -> bool:
        points = scores.Points.of(column)
        return points.are_scores and bool((points.earned == 0).any())

    found = table.with_role("correct")
    marks = tuple(filter(holds_marks, found)) if len(found) > 1 else ()
    return replace(table, columns=marks or table.columns).find("correct")


def _number(student: list[Column], item: Column | None, kc: Column | None) -> _Rows:
    """Where the log has only items or only components, each stands for the other."""

    def compact(column: Column, what: str) -> Labels:
        labels = column.labels(what).merged(category_key) if column is kc else column.labels(what)
        return Labels(labels.codes.astype(np.int32), labels.names)

    parts = [compact(column, "student").codes for column in student]
    who = parts[0] if len(parts) == 1 else combinations(parts)
    found = [compact(column, what) for column, what in ((item, "item"), (kc, "component")) if column]
    return _Rows(who, found[0].codes, found[-1].codes, found[0].names, found[-1].names)


def _ranks(table: Table, rows: _Rows, has_items: bool) -> tuple[Array, str]:
    """Which attempt each row is, from 0, and what that goes by. With no items, each row is a question of its own."""
    order, by = attempts.numbers(table), "the attempt column"
    if order is not None and order.min() < order.max():
        return attempts.ranks(rows.answer(), order), by
    keys = rows.answer() * len(rows.components) + rows.component
    if order is not None or not has_items or _are_distinct(keys):
        return np.zeros(len(keys), np.int32), by
    order, by = attempts.sequence(table)
    return attempts.ranks(keys, order), by


def _are_distinct(keys: Array) -> bool:
    return bool(np.diff(np.sort(keys)).all())


def _repeats(rows: _Rows, rank: Array) -> tuple[Array, Array]:
    """The rows that repeat an answer, as for its second component, and for each the answer's first row."""
    keys = rows.answer() * (int(rank.max()) + 1) + rank
    if _are_distinct(keys):
        return np.zeros(0, int), np.zeros(0, int)
    return repeated(keys)


def _at_odds(score: Array, repeats: Array, originals: Array) -> Array:
    differing: Array = repeats[np.abs(score[repeats] - score[originals]) > 1e-9]
    return differing


def _reuses_item_names(rows: _Rows, rank: Array, score: Array) -> bool:
    repeats, originals = _repeats(rows, rank)
    return len(_at_odds(score, repeats, originals)) > max(_MOST_AT_ODDS * len(repeats), 1)


def _merge_repeats(rows: _Rows, rank: Array, score: Array, column: Column) -> Array:
    """Put each answer's score in its first row, and return its other rows."""
    repeats, originals = _repeats(rows, rank)
    for at in _at_odds(score, repeats, originals)[:1].tolist():
        problem = "differs from the score in another row of the same student, item and attempt"
        raise column.error(at, f"{problem}; correct one of them, or number the attempts")
    np.fmax.at(score, originals, score[repeats])
    return repeats


def _items_by_component(rows: _Rows) -> _Rows:
    size = len(rows.components)
    pairs, item = np.unique(rows.item.astype(np.int64) * size + rows.component, return_inverse=True)
    names = [f"{rows.components[pair % size]} {rows.items[pair // size]}" for pair in pairs.tolist()]
    return _Rows(rows.student, item, rows.component, names, rows.components)
