"""Rows and columns that sum up the others: means, totals and the like."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import dropwhile, takewhile

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.errors import InputError
from xlbridge.core.text import listed, quoted
from xlbridge.tables.aliases import fold
from xlbridge.tables.cells import EMPTY, ERROR, NUMBER, TEXT, Cells, label_key
from xlbridge.tables.statistics import (
    SURELY,
    is_sum,
    is_sum_or_mean,
    keeps_its_word,
    may_be_summary,
    share_held,
    sums_up,
)
from xlbridge.tables.table import Column, Table

_TOTAL = re.compile(r"(\b(sub-?)?total|[小合総集]計|[소합총]계|요약)\s*:?\s*$|^(sub-?)?total\b", re.IGNORECASE)
_AT_TOP, _AT_FOOT = 3, 30  # Moodle may give each group an average


def summary_lines(names: Sequence[str], lines: Sequence[Array] | Array, is_odd: Callable[[Array], bool]) -> list[int]:
    """Which of some rows, or columns, are totals and the like. One that stands among the others must be odd too."""
    doubtful = set(filter(may_be_summary, set(names)))
    suspects = [at for at, name in enumerate(names) if name in doubtful]
    if len(suspects) in (0, len(names)):
        return []
    others = np.delete(np.asarray(lines, float), suspects, axis=0)
    return [
        at
        for at in suspects
        if is_odd(lines[at]) or (at >= len(others) and sums_up(names[at], lines[at], others) is not False)
    ]


def total_among(numbers: Array) -> int | None:
    """The place of a number that is the sum of all the others, if chance cannot explain that."""
    at = int(np.nanargmax(numbers))
    others = np.delete(numbers, at)
    could_be_chance = (others > 0).sum() < 10 or np.nanmax(others) * 3 > numbers[at]
    return at if not could_be_chance and is_sum(numbers[at : at + 1], np.nansum(others, keepdims=True)) else None


def edge_titles(table: Table) -> dict[int, str]:
    """What the first and last rows are called: their first words, or else their name in the margin."""
    size, columns = len(table.rows), _label_columns(table)

    def title(row: int) -> str:
        words = (column.cells.values[row] for column in columns if column.cells.kinds[row] == TEXT)
        return str(next(words, None) or table.margin.get(int(table.rows[row]), "")).strip().rstrip(":：")

    return {row: title(row) for row in (*range(min(_AT_TOP, size)), *range(max(size - _AT_FOOT, _AT_TOP), size))}


@np.errstate(over="ignore", invalid="ignore")  # a huge number is for the analysis to refuse
def without_summaries(table: Table, *, of_people: bool = False, spared: Collection[str] = ()) -> Table:
    """The table less its subtotals, and the totals and means at its top and foot.

    A product may be called Average or Range. Among the rows `of_people`, only Max and Min may be names.
    `spared` are the label keys of names that are known to be data.
    """
    subtotals = _subtotals(table)
    if subtotals and subtotals[0] < len(table.rows) - 3:  # a lone total at the foot goes by its name
        rows = listed([str(row + 1) for row in table.rows[subtotals]])
        table = table.leaving_out(subtotals, f"Left out as subtotals: the rows {rows}.")
    titles = edge_titles(table)
    suspects = {row: title for row, title in titles.items() if may_be_summary(title) and label_key(title) not in spared}
    if len(table.rows) > 3 and not titles[last := len(table.rows) - 1] and _lacks_its_label(table, last):
        suspects[last] = ""  # as AutoSum leaves it
    elif len(table.rows) > 3 and fold(titles[last]) == "all" and label_key(titles[last]) not in spared:
        suspects[last] = ""  # a pivot table's margin, but also a brand, so only its numbers count
    if len(suspects) in (0, len(table.rows)):
        return table
    found = _among_people(table, suspects) if of_people else _Things(table, suspects).summaries()
    names = [quoted(titles[row]) if suspects[row] else f"row {table.rows[row] + 1}" for row in found]
    return table.leaving_out(found, f"Left out as summing up the other rows: {listed(names)}.")


def doubtful_row(table: Table, row: int, name: str, instead: str) -> InputError:
    """`instead` is what the row does if it is no data."""
    return table.origin.error(
        f"row {table.rows[row] + 1}, {quoted(name)}, may be data or may {instead}; "
        f"give it a longer name if it is data, or else remove it or {table.origin.narrowing}"
    )


def _label_columns(table: Table) -> tuple[Column, ...]:
    return table.columns[:3] + table.columns[3:][-1:]


def _lacks_its_label(table: Table, row: int) -> bool:
    return any(column.cells.kinds[row] == EMPTY and column.is_text for column in _label_columns(table))


def _stacked(table: Table) -> Cells:
    """The table's kinds and numbers in one block. It has no values."""
    kinds = np.column_stack([column.cells.kinds for column in table.columns])
    return Cells(kinds, kinds, np.column_stack([column.cells.numbers for column in table.columns]).astype(float))


def _subtotals(table: Table) -> list[int]:
    """The rows that are called a total, and add up the rows since the last one or all of them."""
    called = np.unique(np.concatenate([column.rows_holding(_TOTAL.search) for column in table.columns[:3]]))
    if len(called) in (0, len(table.rows)):
        return []
    cells, found = _stacked(table), list[int]()
    numbers, summed = cells.numbers, 0
    block = overall = np.zeros(len(table.columns))
    for row in called.tolist():
        block, summed = block + np.nansum(numbers[summed:row], axis=0), row
        if is_sum(numbers[row], block) or is_sum(numbers[row], overall + block):
            found.append(row)
            block, overall, summed = np.zeros_like(block), overall + block, row + 1
    # A product called Total may match a small sum by chance, but then it is as full as any row, and no larger.
    are_larger = numbers[found] > np.fmax.reduce(np.delete(numbers, found, axis=0))
    are_gaps = (cells.kinds[found] == EMPTY) & (cells.kinds[0] != EMPTY)
    return found if (are_larger | are_gaps).any() else []


def _among_people(table: Table, suspects: dict[int, str]) -> list[int]:
    """A student may get all right or all wrong, so Max and Min are statistics only beside others."""
    numbers = _stacked(table).numbers
    others = np.delete(numbers, list(suspects), axis=0)

    def is_summary(row: int, title: str) -> bool:
        if not title:
            return is_sum_or_mean(numbers[row], others)
        if fold(title) in ("max", "min", "n", "sd"):
            return (len(suspects) > 1 or fold(title) in ("n", "sd")) and keeps_its_word(title, numbers[row], others)
        return True

    return [row for row, title in suspects.items() if is_summary(row, title)]


class _Things:
    """Rows that may bear any name, so that their numbers must bear out what the `suspects` are called."""

    def __init__(self, table: Table, suspects: dict[int, str]) -> None:
        self.table, self.suspects, self.cells = table, suspects, _stacked(table)
        self.others = np.delete(self.cells.numbers, list(suspects), axis=0)

    def summaries(self) -> list[int]:
        proved = {row for row, title in self.suspects.items() if SURELY.fullmatch(title) or self._is_exact(row)}
        top = list(takewhile(self._holds_its_statistic, range(_AT_TOP)))
        run = reversed(list(takewhile(self._may_sum_up, range(len(self.cells) - 1, 0, -1))))
        foot = list(dropwhile(lambda row: self._sums_up(row, self.cells.numbers[:row]) is False, run))
        for rows, others in ((top, self.others), (foot, self.cells.numbers[:-1])):
            # Beside another summary, a row is not in doubt.
            if len(rows) == 1 and rows[0] not in proved and self._sums_up(rows[0], others) is None:
                raise doubtful_row(self.table, rows[0], self.suspects[rows[0]], "sum up the other rows")
        return sorted({*proved, *top, *foot})

    def _may_sum_up(self, row: int) -> bool:
        """A name that comes again is a category, as in Good, Average and Poor."""
        if not self.suspects.get(row) or self.cells[row].count(TEXT) > 1 or not self.cells[row].count(NUMBER, ERROR):
            return False
        columns = (column.cells.values for column in _label_columns(self.table) if column.cells.kinds[row] == TEXT)
        return all(values.tolist().count(values[row]) == 1 for values in columns)

    def _is_exact(self, row: int) -> bool:
        is_named_so = not self.suspects[row] or self._may_sum_up(row)
        return is_named_so and is_sum_or_mean(self.cells.numbers[row], self.others)

    def _holds_its_statistic(self, row: int) -> bool:
        if not self._may_sum_up(row) or len(self.others) < 3:
            return False
        name, line = self.suspects[row], self.cells.numbers[row]
        return keeps_its_word(name, line, self.others) and share_held(name, line, self.others) == 1

    def _sums_up(self, row: int, others: Array) -> bool | None:
        """A row with a gap where all above it are filled is no case, so its name is enough."""
        is_empty = self.cells.kinds == EMPTY
        has_own_gap = (is_empty[row] & ~is_empty[:row].any(axis=0)).any()
        return (keeps_its_word if has_own_gap else sums_up)(self.suspects[row], self.cells.numbers[row], others)
