"""The columns that name or number a table's rows, or remark on them, and rows that are found by their names."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from xlbridge.core.arrays import Array, repeated
from xlbridge.core.errors import InputError
from xlbridge.core.text import quoted
from xlbridge.tables.aliases import fold, role_of
from xlbridge.tables.cells import EMPTY, NUMBER, factorise, label_key
from xlbridge.tables.first_row import without_repeated_headers
from xlbridge.tables.summaries import without_summaries
from xlbridge.tables.table import Column, Table


def are_codes(numbers: Array) -> bool:
    """Whether they are whole numbers that all differ."""
    return bool(len(numbers) and (numbers == np.trunc(numbers)).all()) and len(np.unique(numbers)) == len(numbers)


def are_serial(numbers: Array) -> bool:
    """Whether they are three or more whole numbers in a run with no gap, in any order."""
    return len(numbers) > 2 and np.ptp(numbers) == len(numbers) - 1 and are_codes(numbers)


def is_index(table: Table, column: Column) -> bool:
    """Whether the column is the row names that pandas and R write first, under no header."""
    return column is table.columns[0] and not column.name and any(each.name for each in table.columns)


def is_remarks(table: Table, column: Column) -> bool:
    """Headed as remarks, or a few cells with no header beside a table that has one."""
    if not column.name:
        return table.header is not None and column.cells.count(EMPTY) * 2 > len(table.rows)
    if role_of(column.name) != "remark":
        return False
    # A perfume has a note too, and in French and German a note is a mark.
    is_data = has_categories(column) or column.cells.count(NUMBER) * 2 > len(table.rows)
    return not (fold(column.name) == "note" and is_data)


def has_categories(column: Column) -> bool:
    """Whether the column is full, of a few words or codes."""
    texts = column.cells.texts()
    return all(texts) and len(set(texts)) * 2 <= len(texts) and not (column.cells.numbers % 1 > 0).any()


def loose_key(name: str) -> str:
    """What is left of a name whatever slip is made in its capitals, its spacing or a last full stop."""
    return label_key(name).casefold().removesuffix(".")


def refuse_slips(
    names: Sequence[str], lines: Sequence[Array], what: str, error: Callable[[int, str], InputError]
) -> None:
    """'Oak' and 'oak' are probably one, and to count them as two would be wrong without a word.

    `lines` hold the names by number, and `error` is about the first cell that holds a name.
    """
    again, first = repeated(factorise(list(map(loose_key, names)))[0])
    for pair in zip(again[:1].tolist(), first.tolist(), strict=False):
        rare, usual = sorted(pair, key=lambda at: sum(np.count_nonzero(line == at) for line in lines))
        raise error(
            rare,
            f"differs from the {what} {quoted(names[usual])} only in its capitals or a full stop; "
            "spell the two alike, or further apart",
        )


@dataclass(frozen=True, eq=False)
class Keyed:
    """A table that describes some samples, items or raters. `key` names its rows, or is None if the margin does."""

    table: Table
    key: Column | None
    names: list[str]

    @property
    def rows(self) -> dict[str, int]:
        """Each name's row, by its `label_key`."""
        return {label_key(name): row for row, name in enumerate(self.names)}


def keyed(table: Table, wanted: Collection[str], role: str, what: str, place: str) -> Keyed:
    """Find the column that holds most of the `wanted` names, which are label keys. `place` is what the table is."""

    def matches(names: list[str]) -> int:
        return len({key for key in map(label_key, names) if key in wanted})

    table = without_summaries(without_repeated_headers(table), spared=wanted)
    first = table.columns[0]
    if label_key(first.name) in wanted and not table.role(first):
        table = table.without_header()
    headed = [*table.with_role(role), *table.with_role("label")]
    others = [each for each in table.columns[1:] if each.is_text or are_codes(each.cells.numbers)]
    key = max([*headed, table.columns[0], *others], key=lambda column: matches(column.cells.texts()))
    margin, in_key = table.margin_texts, matches(key.cells.texts())
    if matches(margin) >= max(in_key + (key in headed), 1) and len(set(margin)) == len(margin):
        return Keyed(table, None, margin)
    return Keyed(table, key, key.distinct_labels(what, place) if in_key else key.cells.texts())
