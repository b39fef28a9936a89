"""Columns of ticks: 1 and 0, yes and no, or circles and crosses."""

from collections.abc import Sequence

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.numerals import narrow
from xlbridge.tables.cells import NUMBER, TEXT
from xlbridge.tables.column import Column
from xlbridge.tables.detect import words


def _kinds(column: Column) -> dict[str, str]:
    """The column's words that are ticks, each with its kind."""
    known = {word: kind for kind, each in words.lists()["ticks"].items() for word in each}
    return {text: known[key] for text in column.words() if (key := narrow(text).casefold()) in known}


def holds_ticks(column: Column) -> bool:
    """Whether most of the column is 0, 1 or a tick. A few bad cells are left for an error to name."""
    read = column.reading(dict.fromkeys(_kinds(column), 1)).cells
    return bool(np.isin(read.numbers, (0, 1)).sum() >= 0.75 * read.count(NUMBER, TEXT))


def as_flags(columns: Sequence[Column]) -> list[Column]:
    """The columns with their ticks as 1 and 0. Beside circles, as in Japan and Korea, a cross means no."""
    found = list(map(_kinds, columns))
    has_circles = any("circle" in kinds.values() for kinds in found)
    numbers = {"yes": 1, "circle": 1, "cross": int(not has_circles), "no": 0}
    return [
        column.reading({text: numbers[kind] for text, kind in kinds.items()})
        for column, kinds in zip(columns, found, strict=True)
    ]


def ticked(columns: Sequence[Column]) -> Array:
    """A row of flags for each column."""
    return np.array([column.cells.numbers == 1 for column in as_flags(columns)])
