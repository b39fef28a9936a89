"""A labelled table: what every analysis reads, whichever door the data came through."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.errors import InputError
from xlbridge.core.numerals import currency, plain_number
from xlbridge.core.text import listed, quoted
from xlbridge.tables.addresses import Area, Origin, cell_address, column_letters
from xlbridge.tables.aliases import fold, role_of
from xlbridge.tables.cells import (
    DATE,
    EMPTY,
    ERROR,
    NUMBER,
    TEXT,
    UNCALCULATED,
    Cells,
    ErrorValue,
    factorise,
    label,
    label_key,
)


@dataclass(frozen=True)
class Labels:
    """A line of labels: `names[codes[i]]` is the i-th, and `names` is in order of appearance."""

    codes: Array
    names: list[str]

    @classmethod
    def of(cls, values: list[Any]) -> Self:
        return cls.of_factorised(*factorise(values))

    @classmethod
    def of_factorised(cls, codes: Array, distinct: list[Any]) -> Self:
        return cls(codes, list(map(label, distinct))).merged(label_key)

    @classmethod
    def numbered(cls, size: int) -> Self:
        return cls(np.arange(size), [f"{number}" for number in range(1, size + 1)])

    def first(self, code: int) -> int:
        """Where a name first stands."""
        return int(np.argmax(self.codes == code))

    def merged(self, key: Callable[[str], str]) -> Self:
        """The names that share a key as one, under the commonest spelling."""
        places, keys = factorise(list(map(key, self.names)))
        if len(keys) == len(places):
            return self
        commonest_first = np.argsort(-np.bincount(self.codes), kind="stable")
        names = {places[at]: self.names[at] for at in commonest_first[::-1]}
        return type(self)(places[self.codes], [names[place] for place in range(len(keys))])


@dataclass(frozen=True, eq=False)
class Column:
    """`name` is the header, and `group` the upper cell of a two-row header; either may be ''.

    `unit` is what a row of units said under the header.
    """

    name: str
    group: str
    position: int
    cells: Cells
    rows: Array
    origin: Origin
    unit: str = ""
    date_order: str | None = None

    @property
    def heading(self) -> str:
        """How a result names this column."""
        return self.name or f"column {column_letters(self.position)}"

    @property
    def title(self) -> str:
        """How a message names this column."""
        return quoted(self.name) if self.name else column_letters(self.position)

    @property
    def is_text(self) -> bool:
        return not self.cells.is_plain and self.cells.count(TEXT, DATE) > self.cells.count(NUMBER)

    def keep(self, rows: Array | slice) -> Self:
        return replace(self, cells=self.cells[rows], rows=self.rows[rows])

    def rows_holding(self, is_wanted: Callable[[str], object]) -> Array:
        """Where the column has a wanted text. Each distinct text is looked at once."""
        cells = self.cells
        if cells.factorised:
            texts: Iterable[Any] = cells.factorised[1]
        else:
            texts = set(cells.values[cells.kinds == TEXT].tolist())
        wanted = {text for text in texts if isinstance(text, str) and is_wanted(text)}
        return np.flatnonzero(list(map(wanted.__contains__, cells.values.tolist())) if wanted else [])

    def error(self, at: int, problem: str | Callable[..., str], *remedies: str) -> InputError:
        """An error about the cell in row `at` of the table. `problem` follows 'which'."""
        value = self.cells.values[at]
        shown = label(value) if self.cells.kinds[at] in (NUMBER, ERROR) else quoted(label(value))
        if not isinstance(problem, str):
            place = int(self.rows[at]), self.position
            return self.origin.error(
                problem(cell=self.origin.cell(*place), value=shown), *remedies, cell=cell_address(*place)
            )
        return self.origin.cell_error(int(self.rows[at]), self.position, f"holds {shown}, which {problem}")

    def numbers(self, wanted: str = "a number", way_out: str = "") -> Array:
        """The column's numbers, with NaN for what is missing. Anything else is an error."""
        for at in np.flatnonzero(self.cells.kinds > NUMBER)[:1]:
            if self.cells.kinds[at] == ERROR:
                raise self._error_cell(int(at))
            if plain_number(label(self.cells.values[at]), "."):
                raise self.error(
                    int(at), "may be thousands or decimals; store it as a number, or write it with no comma"
                )
            raise self.error(int(at), f"is not {wanted}; correct it or empty it, or {way_out or self.origin.narrowing}")
        self._refuse_mixed_money()
        return self.cells.numbers

    def _refuse_mixed_money(self) -> None:
        if self.cells.is_plain or str not in set(map(type, values := self.cells.values.tolist())):
            return
        signs = {text: sign for text in dict.fromkeys(values) if isinstance(text, str) and (sign := currency(text))}
        first = next(iter(signs.values()), "")
        if other := next((text for text, sign in signs.items() if sign != first), None):
            raise self.error(values.index(other), f"is not in {first} as the amounts above are; convert it")

    def refuse_error_cells(self) -> None:
        for at in np.flatnonzero(self.cells.kinds == ERROR)[:1]:
            raise self._error_cell(int(at))

    def labels(self, what: str) -> Labels:
        """The column as names of `what`. An empty cell or an error is an error."""
        for at in np.flatnonzero((self.cells.kinds == EMPTY) | (self.cells.kinds == ERROR)):
            if self.cells.kinds[at] == EMPTY:
                problem = f"is empty, but should name the {what}; fill it in, or {self.origin.narrowing}"
                raise self.origin.cell_error(int(self.rows[at]), self.position, problem)
            if isinstance(self.cells.values[at], ErrorValue):
                raise self._error_cell(int(at))
        return Labels.of_factorised(*self.cells.factorised or factorise(self.cells.values.tolist()))

    def distinct_labels(self, what: str, place: str) -> list[str]:
        """As `labels`, where each may have only one row in `place`."""
        labels = self.labels(what)
        for at in np.flatnonzero(labels.codes != np.arange(len(labels.codes)))[:1]:
            first = self.rows[labels.codes[at]] + 1
            raise self.error(int(at), f"is in row {first} of {place} already; remove or rename one of the two")
        return labels.names

    def _error_cell(self, at: int) -> InputError:
        return error_cell(self.origin, int(self.rows[at]), self.position, self.cells.values[at])


def error_cell(origin: Origin, row: int, column: int, value: object) -> InputError:
    if value is UNCALCULATED:
        problem = f"holds {value}; open the file in Excel or LibreOffice and save it again"
    else:
        problem = f"holds the error {value}; correct it or empty it"
    return origin.cell_error(row, column, problem)


@dataclass(frozen=True, eq=False)
class Table:
    """Columns under their headers, with no empty row.

    The first row is taken as the header. An analysis that knows better calls `without_header`.

    `pointed` is the area that the user pointed to; it is None for a table that had to be found.
    `margin` names rows, by their position, from outside the table: the text to the left of a range,
    or a DataFrame's index. `roles` is what `--column` said, and `meaning` gives any other header's role.
    `asides` are the positions of rows that were left out as units, totals and the like.
    """

    columns: tuple[Column, ...]
    rows: Array
    origin: Origin
    header: Cells | None = None
    header_row: int = 0
    pointed: Area | None = None
    margin: Mapping[int, str] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)
    meaning: Callable[[str], str | None] = role_of
    asides: frozenset[int] = frozenset()
    notes: tuple[str, ...] = ()

    @property
    def source(self) -> str:
        """The range that was read, or '' for data that a Python program passed."""
        if not self.origin.file:
            return ""
        top = self.rows[0] if self.header is None else self.header_row
        rows = range(top, max([top, *self.rows[-1:]]) + 1)
        area = Area(rows, range(self.columns[0].position, self.columns[-1].position + 1))
        return self.origin.qualified(str(area))

    @property
    def margin_texts(self) -> list[str]:
        return [self.margin.get(row, "") for row in self.rows.tolist()]

    @property
    def pointed_rows(self) -> Array:
        """The positions of the rows that a user who pointed to the table means, the empty ones too."""
        assert self.pointed
        start = self.pointed.rows.start if self.header is None else self.rows[0]
        stop = min((row for row in self.asides if row > self.rows[-1]), default=self.pointed.rows.stop)
        rows = np.arange(start, stop)
        return rows[~np.isin(rows, list(self.asides))]

    def role(self, column: Column) -> str | None:
        """What the column's header says that it is, such as 'rater'."""
        return self._roles.get(column.name)

    @cached_property
    def _roles(self) -> dict[str, str]:
        """Only of the headers that have one, which are few however wide the table is."""
        names = {column.name for column in self.columns}
        usual = {name: role for name in names if (role := self.meaning(name)) and role not in self.roles}
        given = {fold(header): role for role, header in self.roles.items()}
        return usual | {name: given[fold(name)] for name in (names if given else ()) if fold(name) in given}

    def with_role(self, *roles: str) -> list[Column]:
        names = {name for name, role in self._roles.items() if role in roles}
        return [column for column in self.columns if column.name in names] if names else []

    def find(self, role: str) -> Column | None:
        """The column with this role. Of 'Sample no.' and 'Sample name', it is the one with text."""
        return max(self.with_role(role), key=lambda column: (fold(column.name) == role, column.is_text), default=None)

    def check_roles(self, *known: str) -> None:
        """Refuse a `--column` that would have no effect."""
        for role, header in self.roles.items():
            if role not in known:
                roles = listed(known, len(known), "or")
                raise InputError(f"--column does not know the role {quoted(role)}; give {roles} before the =")
            if self.find(role) is None:
                raise self.no_column(header, "--column")

    def no_column(self, header: str, flag: str) -> InputError:
        titles = listed([column.title for column in self.columns], 30, "or")
        return self.origin.error(f"no column is headed {quoted(header)}; give {flag} one of {titles}")

    def no_role(self, role: str, meaning: str) -> InputError:
        """`meaning` is what the column that was not found would be."""
        titles = listed([column.title for column in self.columns], 10)
        return self.origin.error(
            f"none of the columns {titles} is recognised as {meaning}; "
            f"give the table a column headed '{role}', or name the right one with --column {role}=HEADER"
        )

    def header_error(self, column: Column, problem: str) -> InputError:
        """An error about a column's header. `problem` follows 'which'."""
        if self.header is None:
            return self.origin.error(f"the column {column.title} {problem}")
        content = f"holds {column.title}, which" if column.name else "is empty, so its column"
        return self.origin.cell_error(self.header_row, column.position, f"{content} {problem}")

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def leaving_out(self, rows: Collection[int], note: str = "") -> Self:
        """Without some rows that are no data, counted from 0 within the table."""
        if not len(rows):
            return self
        table = self.keep_rows(np.delete(np.arange(len(self.rows)), list(rows)))
        table = replace(table, asides=self.asides.union(self.rows[list(rows)].tolist()))
        return table.noting(note) if note else table

    def keep_rows(self, keep: Array) -> Self:
        return replace(self, columns=tuple(column.keep(keep) for column in self.columns), rows=self.rows[keep])

    def without_header(self) -> Self:
        """The same table with its first row as data."""
        if self.header is None:
            return self
        rows = np.concatenate([[self.header_row], self.rows])
        columns = tuple(
            replace(column, name="", group="", cells=self.header[at : at + 1].then(column.cells), rows=rows)
            for at, column in enumerate(self.columns)
        )
        return replace(self, columns=columns, rows=rows, header=None)
