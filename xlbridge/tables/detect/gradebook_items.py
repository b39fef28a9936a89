"""Which columns of a gradebook are its items."""

from collections.abc import Mapping, Sequence

import numpy as np

from xlbridge.core.messages import say
from xlbridge.tables import column_types as types
from xlbridge.tables.column import Column
from xlbridge.tables.detect import marks, totals
from xlbridge.tables.detect.classroom_headers import NO_SCORES, role_hint
from xlbridge.tables.reading import DATA
from xlbridge.tables.table import Table

_ALMOST_THE_SAME, _THE_SAME = 0.9, 0.99  # correlations
_LONGEST_RUN = 50
_FEWEST_TO_CORRELATE = 8
_MOST_SORTED_BY_CHANCE = 12


def assign(table: Table, known: Mapping[int, float] | None, in_row: Mapping[int, float], usual_most: float) -> Table:
    """The columns that the Q-matrix names, and any others that hold scores like them.

    `known` has the Q-matrix's items and `in_row` the full marks from a row, both by the columns' positions.
    """
    named = [column for column in table.free if column.position in (known or ())]
    table = table.assign(named, DATA, say("the Q-matrix names it"))
    scores = [column for column in table.free if marks.are_scores(column) and not _numbers_the_rows(table, column)]
    if known is not None:
        scores = [column for column in scores if not role_hint(column.name) and not _is_one_word(column)]
    plain = [column for column in (*table.data, *scores) if not role_hint(column.name)]
    highest = [np.nanmax(column.cells.numbers, initial=0) for column in plain]
    most = np.fmax.reduce([usual_most, *highest])
    alike = [
        column
        for column in scores
        if column in plain or _is_like_an_item(table, column, plain, max(most, in_row.get(column.position, 0)))
    ]
    table = totals.without_total_columns(table, sorted([*table.data, *alike], key=lambda column: column.position))
    for column in alike:
        is_between = bool(plain) and plain[0].position < column.position < plain[-1].position
        is_open = table.role(column) is None and not table.only
        if is_open and not is_between and role_hint(column.name) in NO_SCORES:
            raise table.ask_about_column(
                column, say("the column {title} may be an item or may describe the students", title=column.title)
            )
    return table.assign(alike, DATA, say("it holds scores"))


def _numbers_the_rows(table: Table, column: Column) -> bool:
    if column.is_index:
        return True
    if column is not table.columns[0]:
        return False
    kind = table.types[column.position]
    return kind == types.LABEL or (kind == types.SEQUENCE and not (np.diff(column.cells.numbers) <= 0).any())


def _is_one_word(column: Column) -> bool:
    """One word all the way down, as F for the term, is no question that the Q-matrix lacks."""
    return bool(column.answers) and column.distinct == 1


def _is_like_an_item(table: Table, column: Column, items: Sequence[Column], most: float) -> bool:
    """For a column of numbers whose header hints that it is something else, such as Class or Percent."""
    if (column.cells.numbers > np.fmax(column.maximum, most)).any():
        return False
    if items and column.answers and not any(column.answers.keys() & item.answers.keys() for item in items):
        return False  # such as Pass and Fail beside points
    if role_hint(column.name) in NO_SCORES:
        return not _describes_students(table, column, items)
    earlier = [item for item in items if item.position < column.position]
    is_headed_alike = bool(column.label) and all(item.label for item in items)
    if is_headed_alike or 0 < len(earlier) < len(items):
        # Topics go closely together too, so here it must all but repeat the test or the columns before it.
        runs = [items, *(earlier[-size:] for size in range(1, min(len(earlier), _LONGEST_RUN) + 1))]
        return not any(_follows_the_mean(column, run, _THE_SAME) for run in runs)
    return not _follows_the_mean(column, items, _ALMOST_THE_SAME)


def _describes_students(table: Table, column: Column, items: Sequence[Column]) -> bool:
    numbers = column.cells.numbers
    names = [each for each in table.columns if role_hint(each.name) in ("student", "name") and each.is_text]
    is_before_names = bool(names and items) and column.position < names[0].position < items[0].position
    has_repeated_names = any(each.distinct < len(numbers) for each in names)
    counts_attempts = role_hint(column.name) == "attempt" and has_repeated_names and not (numbers == 0).any()
    is_sorted = len(numbers) > _MOST_SORTED_BY_CHANCE and bool((np.diff(numbers) >= 0).all())
    return is_before_names or counts_attempts or is_sorted or table.types[column.position] == types.LABEL


def _follows_the_mean(column: Column, items: Sequence[Column], closely: float) -> bool:
    if not items or column.distinct < 4:
        return False
    mean = np.ma.masked_invalid([item.cells.numbers for item in items]).mean(axis=0).filled(np.nan)
    both = np.stack([column.cells.numbers, mean]).clip(0, 1e9)
    both = both[:, ~np.isnan(both).any(axis=0)]
    if both.shape[1] < _FEWEST_TO_CORRELATE or not np.ptp(both, axis=1).all():
        return False
    return bool(np.corrcoef(both)[0, 1] > closely)
