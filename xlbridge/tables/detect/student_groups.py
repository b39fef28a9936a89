"""The columns that put students into groups, such as the versions of an exam."""

import numpy as np

from xlbridge.core.arrays import Array, combinations
from xlbridge.core.messages import say
from xlbridge.tables.column import Column
from xlbridge.tables.detect.classroom_headers import role_hint
from xlbridge.tables.detect.columns import FEW
from xlbridge.tables.table import Table

_FEWEST_IN_GROUP = 5  # on average
_FROM_THE_MARKS = 0.4  # the share of the variance in mean scores that a grade or a verdict explains, at the least


def assign(table: Table) -> Table:
    """A free column is one if each student has one value, which others share."""
    who = table.with_role("student") or table.with_role("name")
    hinted = {column: role_hint(column.name) for column in table.free}
    named = [column for column, role in hinted.items() if role in ("version", "group")]
    others = [column for column, role in hinted.items() if not role and column.is_text and column.distinct <= FEW]
    if not named and not others:
        return table
    is_log = bool(table.find("correct"))
    student = combinations([each.factorised[0] for each in who]) if who and is_log else np.arange(len(table.rows))
    for column in named:
        if _divides(column, student):
            table = table.assign(
                [column], str(hinted[column]), say("its header says so, and students share its values")
            )
    others = [column for column in others if _divides(column, student) and not _is_a_grade(table, column, student)]
    return table.assign(others, "group", say("it divides the students into a few groups"))


def _divides(column: Column, student: Array) -> bool:
    students = student.max() + 1
    if not 1 < column.distinct <= students / _FEWEST_IN_GROUP:
        return False
    return bool(combinations([student, column.factorised[0]]).max() + 1 == students)


def _is_a_grade(table: Table, column: Column, student: Array) -> bool:
    """Whether it follows the marks, as a grade or the answer to a question does: then it is their effect."""
    scores = [each.cells.numbers for each in table.data or table.with_role("correct")]
    if not scores:
        return True
    codes = column.factorised[0]
    if len(scores) > 1 and any(_explained(each, codes) > 2 * _FROM_THE_MARKS for each in scores):
        return True
    totals, counts = np.nansum(scores, axis=0), (~np.isnan(scores)).sum(axis=0)
    means = np.bincount(student, totals) / np.bincount(student, counts).clip(1)
    return _explained(means[student], codes) > _FROM_THE_MARKS


def _explained(values: Array, codes: Array) -> float:
    is_given = np.isfinite(values)
    if not is_given.any():
        return 0
    values, codes = values[is_given].clip(-1e9, 1e9), codes[is_given]
    centred = values - values.mean()
    return float((np.bincount(codes, centred) ** 2 / np.bincount(codes).clip(1)).sum() / max(centred @ centred, 1e-12))
