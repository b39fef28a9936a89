"""Where an analysis gets its tables: the right sheet and range of a file, or data in memory."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from xlbridge.core import progress
from xlbridge.core.errors import InputError
from xlbridge.core.mark import is_result_mark
from xlbridge.core.overrides import COLUMN, RANGE, SHEET
from xlbridge.core.text import listed, quoted
from xlbridge.formats.files import Dialect, File
from xlbridge.formats.frames import memory_table
from xlbridge.formats.ranges import Range
from xlbridge.tables.addresses import Area, Origin, split_reference
from xlbridge.tables.aliases import fold
from xlbridge.tables.finding import find_table
from xlbridge.tables.grid import Grid
from xlbridge.tables.summaries import without_summaries
from xlbridge.tables.table import Table
from xlbridge.tables.units import without_units_row

if TYPE_CHECKING:
    from xlbridge.formats.workbook import Workbook


class Source:
    """An analysis's input: a file, a range that a spreadsheet sent, or data in memory.

    Ask for second tables first: a sheet that holds one is then not taken for the main table.
    """

    def __init__(
        self,
        data: object,
        sheet: str | None = None,
        range: str | None = None,
        encoding: str | None = None,
        column: object = None,
    ) -> None:
        self.data = data = File.read(Path(data)) if isinstance(data, str | os.PathLike) else data
        self.origin = data.origin if isinstance(data, Range) else Origin(data.name if isinstance(data, File) else "")
        self.book: Workbook | None = None
        self._sheet, self._range = SHEET.check_if_given(sheet), RANGE.check_if_given(range)
        self._encoding = encoding
        self._roles = {r.strip().lower(): h.strip() for r, h in (p.split("=", 1) for p in COLUMN.check(column) or ())}
        self._taken: set[str] = set()
        if isinstance(data, File):
            progress.announce(f"Reading {data.name}")
            content = data.open(Dialect(encoding))
            self.data, self.book = (content, None) if isinstance(content, Grid) else (None, content)
        elif sheet is not None or range is not None:
            raise InputError("sheet and range say where the data is in a file; leave them out, and pass only the table")

    def tables(self, fits: Callable[[Table], bool], what: str, *, summaries: bool = False) -> list[Table]:
        """The table that the user pointed to, or else that of each sheet that `fits`.

        `fits` sees only a sheet's first rows. It must forgive bad cells, or their sheet would be passed over.
        With `summaries`, rows of totals and means stay in.
        """
        if self.book and self._sheet is None and self._range is None:
            tables = [self._table(sheet, None) for sheet in self._fitting_sheets(self.book, fits, what)]
        else:
            tables = [self._table(self._sheet, self._range)]
        return [replace(table if summaries else without_summaries(table), roles=self._roles) for table in tables]

    def table(self, fits: Callable[[Table], bool], what: str, *, summaries: bool = False) -> Table:
        """As `tables`, for an analysis that takes only one."""
        first, *others = self.tables(fits, what, summaries=summaries)
        if others:
            sheets = listed([quoted(table.origin.sheet) for table in (first, *others)])
            raise self.origin.error(f"the sheets {sheets} each hold {what}; choose one with --sheet")
        return first

    def second_table(self, reference: object, flag: str) -> Table | None:
        """The table that an option names, if it was given: a sheet or range of this workbook, a file, or data.

        Rows of totals stay in, since only the main table can tell whether 'Average' is one of its names.
        """
        if reference is None or isinstance(reference, Table):
            return reference
        if self.book and isinstance(reference, str):
            if sheet := self._match_sheet(reference):
                self._taken.add(sheet)
                return self._table(sheet, None)
            if not os.path.exists(reference):
                return self._second_range(self.book, reference, flag)
        source = Source(reference, encoding=self._encoding)
        source.origin = replace(source.origin, argument=flag.removeprefix("--"))
        return source._only_table(flag)

    def _only_table(self, flag: str) -> Table:
        """The table of a file that an option names. `--sheet` is about the main input, so it is no way out."""
        found = self.tables(bool, "a table", summaries=True)
        named = [table for table in found if fold(table.origin.sheet) == fold(flag)]
        first, *others = named or [table for table in found if len(table.columns) > 1 and len(table.rows)] or found
        if others:
            sheets = listed([quoted(table.origin.sheet) for table in (first, *others)])
            raise self.origin.error(
                f"the sheets {sheets} each hold a table; "
                f"name the right one {quoted(self.origin.argument)}, or save it as a file of its own"
            )
        return first

    def _second_range(self, book: "Workbook", reference: str, flag: str) -> Table:
        sheet, rest = split_reference(reference)
        if not Area.parse(rest) and not book.references(rest, sheet):
            raise self.origin.error(
                f"{flag} {quoted(reference)} is no file, sheet or range; give a file's path, or {self._sheet_list()}"
            )
        table = self._table(self._sheet or split_reference(self._range or "")[0], reference)
        if self._table(table.origin.sheet, None).source == table.source:
            self._taken.add(table.origin.sheet)
        return table

    def _table(self, sheet: str | None, reference: str | None) -> Table:
        area = None
        if reference is not None:
            sheet, area = self._resolve(sheet, reference)
        if self.book:
            sheet = self._require_sheet(self.book, sheet)
            table = find_table(self.book.grid(sheet), area)
        elif isinstance(self.data, Grid):
            if sheet is not None:
                raise self.origin.error(f"a text file has no sheet {quoted(sheet)}; leave the sheet out")
            table = find_table(self.data, area)
        else:
            table = self.data.table() if isinstance(self.data, Range) else memory_table(self.data, self.origin.argument)
        if table is None:
            place = f"the range {reference}" if reference else f"the sheet {quoted(sheet)}" if sheet else ""
            raise self.origin.error(f"{place or f'the table{self.origin.of}'} is empty; give one that holds the data")
        return without_units_row(table)

    def _resolve(self, sheet: str | None, reference: str) -> tuple[str | None, Area]:
        own_sheet, rest = split_reference(reference)
        sheet = own_sheet or sheet
        named = self.book.references(rest, self._match_sheet(sheet or "")) if self.book else []
        if len(named) > 1:
            raise self.origin.error(f"several sheets have a range named {quoted(rest)}; choose one with --sheet")
        if named:
            sheet, rest = split_reference(named[0])
        area = Area.parse(rest)
        if area is None or (named and "!" in (sheet or "") and not self._match_sheet(sheet or "")):
            raise self.origin.error(
                f"{quoted(reference)} is not one block of cells, an Excel table or a defined name; "
                "give a range such as D4:W27 or Sheet1!D4:W27"
            )
        return sheet, area

    def _match_sheet(self, name: str) -> str | None:
        sheets = self.book.sheets if self.book else []
        alike = (sheet for sheet in sheets if sheet.strip().casefold() == name.strip().casefold())
        return name if name in sheets else next(alike, None)

    def _sheet_list(self) -> str:
        return listed([quoted(sheet) for sheet in (self.book.sheets if self.book else [])], 12, "or")

    def _require_sheet(self, book: "Workbook", name: str | None) -> str:
        if name is None:
            sheets = [sheet for sheet in self._previews(book) if sheet not in book.hidden_sheets]
            if len(sheets) != 1:
                raise self.origin.error(f"the range needs its sheet; give --sheet with {self._sheet_list()}")
            return sheets[0]
        if sheet := self._match_sheet(name):
            return sheet
        raise self.origin.error(f"there is no sheet {quoted(name)}; give {self._sheet_list()}")

    def _previews(self, book: "Workbook") -> dict[str, Table]:
        """The start of each sheet that may hold the main table."""
        grids = {sheet: book.preview(sheet) for sheet in book.sheets if sheet not in self._taken}
        tables = {sheet: find_table(grid) for sheet, grid in grids.items() if not _is_result_sheet(grid)}
        return {sheet: replace(table, roles=self._roles) for sheet, table in tables.items() if table}

    def _fitting_sheets(self, book: "Workbook", fits: Callable[[Table], bool], what: str) -> list[str]:
        previews = self._previews(book)
        if not previews:
            raise self.origin.error(f"no sheet holds any data to analyse; give a workbook with {what}")
        fitting = [sheet for sheet, table in previews.items() if len(previews) == 1 or fits(table)]
        if not fitting:
            raise self.origin.error(f"no sheet looks as if it holds {what}; give --sheet with {self._sheet_list()}")
        return [sheet for sheet in fitting if sheet not in book.hidden_sheets] or fitting


def _is_result_sheet(grid: Grid) -> bool:
    return any(is_result_mark(value) for value in grid.cells.values[:1].ravel())


def open_source(data: object, sheet: str | None, range: str | None, encoding: str | None, column: object) -> Source:
    """The source that a door has opened already, or a new one."""
    return data if isinstance(data, Source) else Source(data, sheet, range, encoding, column)
