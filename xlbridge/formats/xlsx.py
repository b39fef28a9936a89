"""Read an .xlsx or .xlsm workbook."""

import io
from dataclasses import replace
from functools import cached_property

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook

from xlbridge.core.arrays import Array
from xlbridge.formats import sheet_xml
from xlbridge.formats.package import Package, is_on
from xlbridge.formats.workbook import Workbook, blaming, merged_down
from xlbridge.tables.addresses import Origin
from xlbridge.tables.cells import UNCALCULATED
from xlbridge.tables.grid import Grid
from xlbridge.tables.limits import check_cells

_PREVIEW_BYTES = 200_000


class XlsxWorkbook(Workbook):
    """An .xlsx or .xlsm file, whose XML tells what calamine does not."""

    @cached_property
    def package(self) -> Package:
        return Package(self.content)

    def references(self, name: str, sheet: str | None) -> list[str]:
        with blaming(self.file):
            return self._tables(name.casefold()) or self._defined_names(name.casefold(), sheet)

    def _tables(self, name: str) -> list[str]:
        for sheet, part in self.package.sheet_parts.items():
            for table in map(self.package.xml, self.package.related(part, "table")):
                if table.get("displayName", "").casefold() == name:
                    # A table's filter stops short of its totals row.
                    data = table.find("{*}autoFilter")
                    return [Origin(sheet=sheet).qualified((table if data is None else data).get("ref", ""))]
        return []

    def _defined_names(self, name: str, sheet: str | None) -> list[str]:
        sheets = list(self.package.sheet_parts)
        by_scope = {
            sheets[int(scope)] if (scope := defined.get("localSheetId")) else None: defined.text or ""
            for defined in self.package.workbook.findall("{*}definedNames/{*}definedName")
            if defined.get("name", "").casefold() == name
        }
        chosen = by_scope.get(sheet) or by_scope.get(None)
        return [chosen] if chosen else list(by_scope.values())

    def _open(self) -> CalamineWorkbook:
        """Open the workbook with its long sheets cut short, so that one that is not wanted costs nothing."""
        self._cut = {
            sheet: sheet_xml.opening(self.package.read(part, _PREVIEW_BYTES))
            for sheet, part in self.package.sheet_parts.items()
            if part in self.package and self.package.size(part) > _PREVIEW_BYTES
        }
        return self._with(self._cut)

    def _with(self, sheets: dict[str, bytes]) -> CalamineWorkbook:
        if not sheets:
            return super()._open()
        file = io.BytesIO()
        self.package.write(file, {self.package.sheet_parts[sheet]: [xml] for sheet, xml in sheets.items()})
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)

    def _preview(self, sheet: str) -> Grid:
        return self._read(sheet, self._cut[sheet], self._book) if sheet in self._cut else self._grid(sheet)

    def _grid(self, sheet: str, most_rows: int | None = None) -> Grid:
        part = self.package.sheet_parts[sheet]
        if sheet in self._cut:
            sheet_xml.check_declared_size(self._cut[sheet], self.package.size(part), self._title(sheet))
        xml = self.package.read(part)
        return self._read(sheet, xml, self._with({}) if sheet in self._cut else self._book)

    def _read(self, sheet: str, xml: bytes, book: CalamineWorkbook) -> Grid:
        name = self._title(sheet)
        hidden_rows, hidden_columns = sheet_xml.hidden(xml)
        true_rows: list[int] = []
        true_columns: list[int] = []
        if sheet_xml.is_scattered(xml, name):
            xml, true_rows, true_columns = sheet_xml.gathered(xml, name)
            book = self._with({sheet: xml})
        merged = b"mergeCell" in xml
        found = book.get_sheet_by_name(sheet, load_merged_cells=merged)
        values, top, left = self._with_uncalculated(self._values(found), *(found.start or (0, 0)), xml, name)
        grid = Grid.of(values, Origin(self.file, sheet), top, left)
        return replace(
            grid,
            rows=np.take(true_rows, grid.rows) if true_rows else grid.rows,
            columns=np.take(true_columns, grid.columns) if true_columns else grid.columns,
            hidden_rows=hidden_rows,
            hidden_columns=hidden_columns,
        ).filled_down(merged_down(found) if merged else [])

    def _values(self, sheet: CalamineSheet) -> Array:
        check_cells(self._title(sheet.name), sheet.height, sheet.width)
        rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
        return np.array(rows, object).reshape(sheet.height, sheet.width)

    def _with_uncalculated(self, values: Array, top: int, left: int, xml: bytes, name: str) -> tuple[Array, int, int]:
        # Some writers store 0 for every formula, and ask Excel to calculate on opening.
        settings = self.package.workbook.findall("{*}calcPr")
        cells = sheet_xml.uncalculated(xml, any(is_on(each.get("fullCalcOnLoad")) for each in settings))
        if not cells:
            return values, top, left
        rows, columns = np.array(cells).T
        height, width = max(top + len(values), rows.max() + 1), max(left + values.shape[1], columns.max() + 1)
        check_cells(name, int(height), int(width))
        marked = np.full((height, width), None, object)
        marked[top : top + len(values), left : left + values.shape[1]] = values
        marked[rows, columns] = UNCALCULATED
        return marked, 0, 0
