"""Read the sheets of a workbook with calamine."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from xml.parsers.expat import ExpatError

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from xlbridge.core.errors import InputError
from xlbridge.core.text import quoted
from xlbridge.formats import ods_xml
from xlbridge.formats.files import LOCKED
from xlbridge.formats.package import DAMAGE, Package
from xlbridge.tables.addresses import Origin
from xlbridge.tables.cells import ERROR, UNCALCULATED, ErrorValue
from xlbridge.tables.grid import Grid
from xlbridge.tables.limits import check_bytes, check_cells

PREVIEW_ROWS = 200
_XLSB_DIMENSIONS = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)  # the record BrtWsDim


@contextmanager
def blaming(file: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PasswordError:
        raise Origin(file).error(LOCKED) from None
    except BaseException as error:
        is_damage = isinstance(error, (CalamineError, ExpatError, OSError, *DAMAGE))
        # A panic in calamine's Rust code is no Exception, and its class cannot be imported.
        if not is_damage and type(error).__name__ != "PanicException":
            raise
        raise Origin(file).error(
            "it is damaged or cut off, or is not a workbook; open it in Excel and save it again, or get a fresh copy"
        ) from None


def merged_down(sheet: CalamineSheet) -> list[tuple[int, int, int]]:
    return [(first, last, column) for (first, column), (last, _) in sheet.merged_cell_ranges or () if last > first]


class Workbook:
    """A workbook in any format that calamine reads."""

    def __init__(self, content: bytes, file: str) -> None:
        self.content, self.file = content, file
        with blaming(file):
            if content.startswith(b"PK"):
                entries = Package(content).entries.items()
                check_bytes(file, sum(entry.file_size for name, entry in entries if "media/" not in name))
            self._book = self._open()
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self.hidden_sheets = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    def grid(self, sheet: str) -> Grid:
        with blaming(self.file):
            return self._grid(sheet)

    def preview(self, sheet: str) -> Grid:
        """The first rows of a sheet: enough to see what it is."""
        with blaming(self.file):
            return self._preview(sheet)

    def references(self, name: str, sheet: str | None) -> list[str]:
        """What an Excel table or a defined name stands for, such as Data!$A$1:$F$9."""
        return []

    def _open(self) -> CalamineWorkbook:
        return CalamineWorkbook.from_filelike(io.BytesIO(self.content))

    def _grid(self, sheet: str, most_rows: int | None = None) -> Grid:
        has_merged = not self.content.startswith(b"PK")  # calamine finds them in .xls and .xlsx only
        found = self._book.get_sheet_by_name(sheet, load_merged_cells=has_merged)
        check_cells(self._title(sheet), found.height, found.width)
        top, left = found.start or (0, 0)
        # Row by row, so that the empty ones above a stray cell take no memory.
        rows = enumerate(
            islice(found.iter_rows(preserve_errors=True, empty_as_none=True), top + (most_rows or found.height))
        )
        filled = {at: row for at, row in rows if row.count(None) < len(row)}
        grid = Grid.of(
            np.array(list(filled.values()), object).reshape(len(filled), found.width), Origin(self.file, sheet), 0, left
        )
        return replace(grid, rows=np.array(list(filled), int)).filled_down(merged_down(found) if has_merged else [])

    def _preview(self, sheet: str) -> Grid:
        return self._grid(sheet, PREVIEW_ROWS)

    def _title(self, sheet: str) -> str:
        return f"{self.file}: sheet {quoted(sheet)}"


class XlsbWorkbook(Workbook):
    def _open(self) -> CalamineWorkbook:
        """calamine would end the whole process on a sheet whose rectangle does not fit in memory."""
        package = Package(self.content)
        for part in (part for part in package.entries if re.fullmatch(r"xl/worksheets/[^/]*\.bin", part)):
            if found := _XLSB_DIMENSIONS.search(package.read(part, 2000)):
                top, bottom, left, right = struct.unpack("<4i", found[1])
                check_cells(f"{self.file}: a sheet, with its stray cells,", bottom - top + 1, right - left + 1)
        return super()._open()


class OdsWorkbook(Workbook):
    def references(self, name: str, sheet: str | None) -> list[str]:
        return [self._names[name.casefold()]] if name.casefold() in self._names else []

    def _open(self) -> CalamineWorkbook:
        package, file = Package(self.content), io.BytesIO()
        xml, self._places = ods_xml.gathered(package.read("content.xml"))
        self._names = ods_xml.named_ranges(xml)
        package.write(file, {"content.xml": [xml]})
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)

    def _grid(self, sheet: str, most_rows: int | None = None) -> Grid:
        grid, places = super()._grid(sheet, most_rows), self._places.get(sheet, ods_xml.Places())
        for at in zip(*np.nonzero(grid.cells.kinds == ERROR), strict=True):
            text = grid.cells.values[at]
            grid.cells.values[at] = UNCALCULATED if text == ods_xml.UNCALCULATED_TEXT else ErrorValue(str(text))
        return replace(
            grid,
            rows=np.array(places.rows, int)[grid.rows],
            columns=np.take(places.columns, grid.columns) if places.columns else grid.columns,
            hidden_rows=frozenset(places.hidden),
        ).filled_down(places.merged)
