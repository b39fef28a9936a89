"""Formulas in the cells of a table. They refer only to their own sheet, so they hold wherever it is copied to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from xlbridge.report.blocks import Field

_UNCALCULATED = re.compile(rb'(<c r="([A-Z]+\d+)"[^>]*><f>[^<]*</f>)(?:<v ?/>|<v></v>)')


@dataclass(frozen=True)
class Addresses:
    """`places` has the row and column of each field's header."""

    places: Mapping[Field, tuple[int, int]]

    def cell(self, field: Field, row: int) -> str:
        top, column = self.places[field]
        return f"${get_column_letter(column)}${top + 1 + row}"

    def cells(self, field: Field) -> str:
        return f"{self.cell(field, 0)}:{self.cell(field, len(field.values) - 1)}"


def put_formulas(sheet: Worksheet, places: Mapping[Field, tuple[int, int]]) -> dict[str, float]:
    """Put each formula over its result. Returns the results by their addresses."""
    addresses, results = Addresses(places), {}
    for field, (top, column) in places.items():
        if field.formula:
            for row, value in enumerate(field.values.tolist()):
                cell = sheet.cell(top + 1 + row, column, f"={field.formula(addresses, row)}")
                results[cell.coordinate] = value
    return results


def with_results(sheet: bytes, results: Mapping[str, float]) -> bytes:
    """A sheet's XML with the results that openpyxl cannot store. Previews and Protected View show only those."""
    if not results:
        return sheet
    return _UNCALCULATED.sub(lambda found: b"%s<v>%.16g</v>" % (found[1], results[found[2].decode()]), sheet)
