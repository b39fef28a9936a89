"""A range of a live spreadsheet, as its values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xlbridge.tables.addresses import Area, Origin
from xlbridge.tables.finding import find_table
from xlbridge.tables.grid import Grid, rectangle
from xlbridge.tables.table import Table


@dataclass(frozen=True)
class ArgumentOrigin(Origin):
    """A formula's argument whose place on the sheet is not known."""

    argument: str = "the range"

    @property
    def narrowing(self) -> str:
        return "change the formula's range"

    def cell(self, row: int, column: int) -> str:
        return f"row {row + 1}, column {column + 1}{self.of}"


@dataclass(frozen=True)
class Range:
    """`rows` hold None, floats, text, booleans, dates and `ErrorValue`s. `top` and `left` count from 0.

    `beside` has the cells just left of the range, which may name its rows.
    """

    rows: Sequence[Sequence[Any]]
    origin: Origin = ArgumentOrigin()
    top: int = 0
    left: int = 0
    beside: Sequence[Any] = ()

    def grid(self) -> Grid:
        return Grid.of(rectangle(self.rows, self.origin), self.origin, self.top, self.left)

    def table(self) -> Table | None:
        """None if no cell is filled."""
        area = Area(range(self.top, self.top + len(self.rows)), range(self.left, self.left + len(self.rows[0])))
        if not self.beside:
            return find_table(self.grid(), area)
        rows = [[name, *row] for name, row in zip(self.beside, self.rows, strict=True)]
        return find_table(Range(rows, self.origin, self.top, self.left - 1).grid(), area)
