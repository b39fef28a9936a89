"""Whose each row of a gradebook is, and which rows are later attempts."""

from collections.abc import Callable

import numpy as np

from xlbridge.analyses.prereq.inputs import attempts
from xlbridge.core.arrays import Array, combinations
from xlbridge.core.text import counted, listed
from xlbridge.tables.cells import factorise
from xlbridge.tables.table import Column, Labels, Table

_NOBODY = ("", "anonymous", "匿名", "익명")


def identify(table: Table, unscored: list[Column], is_export: bool, notes: list[str]) -> Array:
    """Each row's student, by number. Two students may share a name, but not an ID or an address."""
    apart, has_attempts = np.arange(len(table.rows), dtype=np.int32), table.find("attempt") is not None
    ids, names = (_telling(table.with_role(role), unscored) for role in ("student", "name"))
    if not is_export and not (has_attempts and ids + names):  # there, an ID may number the rows
        ids += _telling([column for column in unscored if column.name.casefold() == "id"], unscored)
    if has_attempts and not ids and not names:
        ids = _telling([column for column in table.columns[:1] if not table.role(column)], unscored)
    if not ids and not names:
        return apart
    rows = enumerate(zip(*ids, *names, strict=True))
    keys = [at if all(text.casefold() in _NOBODY for text in texts) else texts for at, texts in rows]
    student, distinct = factorise(keys)
    if not ids and not has_attempts and len(distinct) < len(apart):
        namesakes = counted(len(apart) - len(distinct), "row")
        notes.append(f"{namesakes} with the name of an earlier one counted as other students, not as later attempts.")
        return apart
    return within_classes(table, student.astype(np.int32), lambda: student, notes)


def within_classes(table: Table, student: Array, repeatable: Callable[[], Array], notes: list[str]) -> Array:
    """Number 1 of class A is not number 1 of class B. `repeatable` gives what a later attempt would repeat."""
    columns = table.with_role("class")
    if not columns:
        return student
    classes = combinations([Labels.of(column.cells.values.tolist()).codes for column in columns])
    keys = combinations([repeatable()])
    in_classes = np.bincount(keys[np.unique(combinations([keys, classes]), return_index=True)[1]])
    if (in_classes > 1).sum() * 2 <= (np.bincount(keys) > 1).sum():
        return student
    by = listed([column.title for column in columns])
    notes.append(f"The same IDs or names come up in several classes, so students are told apart by {by} too.")
    return combinations([student, classes])


def _telling(columns: list[Column], unscored: list[Column]) -> list[list[str]]:
    """The texts of those columns that tell any two rows apart."""
    texts = [column.cells.texts() for column in columns if column in unscored]
    return [each for each in texts if len(set(each)) > 1]


def first_attempts(table: Table, student: Array, has_answers: Array, most: int, notes: list[str]) -> Array:
    """Whether each row is among its student's first `most` attempts."""
    if student.max() + 1 == len(student):
        return np.ones(len(student), bool)
    order, by = attempts.numbers(table), "the attempt column"
    if order is None:
        order, by = attempts.sequence(table)
    # An attempt that was never handed in has no answers, and must not take the place of the first.
    kept = attempts.ranks(student, np.argsort(np.lexsort((order, ~has_answers)))) < most
    notes += attempts.note(int((~kept).sum()), most, by)
    return kept
