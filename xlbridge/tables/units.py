"""Units: in a row under the header, or typed with each amount, as in '72 kg'."""

import re
from dataclasses import replace

from xlbridge.core.arrays import text_column
from xlbridge.core.numerals import narrow
from xlbridge.tables.cells import DATE, EMPTY, ERROR, NUMBER, TEXT, Cells
from xlbridge.tables.table import Column, Table

_WITH_UNIT = re.compile(r"([-+]?\d[\d,.]*) ?([^\W\d][^\s\d]*[23]?|°[CF]?|[℃㎡])")
_OF_WORDS = re.compile(r"[(\[].*[)\]]|units?|names?|text|id|label|category|単位|名前|단위|이름", re.IGNORECASE)
_UNIT = re.compile(
    r"date|number|no\.?|#|n|counts?|times|wins|games|votes|goals|score|rating"
    r"|(\d+ ?)?(points?|pts?\.?|marks?|点|점)|(/|max\.?:?|out of) ?[\d.,]+|-?\d+ ?(-|/|to|or|~|\.\.) ?\+?\d+|y(es)?/no?"
    r"|[%$€£¥₩℃㎡]|percent|°[cf]?|[kcmµ]?[mgl][23²³]?|in|ft|lbs?|s|sec|min|h|hours|days|years|yrs|usd|eur|gbp|jpy|krw"
    r"|[回件人円歳個年]|[회건명원세개년]",
    re.IGNORECASE,
)
_ROWS_SEEN = 50


def without_units_row(table: Table) -> Table:
    """The table less a first row of units, which its columns keep."""
    if len(table.rows) < 2 or not any(column.name for column in table.columns):
        return table
    if any(column.cells.kinds[0] in (NUMBER, DATE, ERROR) for column in table.columns):
        return table
    units = [narrow(column.cells[:1].texts()[0]) for column in table.columns]
    if not _are_units(table, units):
        return table
    columns = tuple(replace(column, unit=unit) for column, unit in zip(table.columns, units, strict=True))
    return replace(table, columns=columns).leaving_out([0], f"Left out as units: row {table.rows[0] + 1}.")


def _are_units(table: Table, units: list[str]) -> bool:
    """Words over numbers might also be a first row's 'absent', so they need a unit's look, or no label before them."""
    below = [column.cells[1 : 1 + _ROWS_SEEN] for column in table.columns]
    worded = [at for at, column in enumerate(table.columns) if column.cells.kinds[0] == TEXT]
    if not worded:
        return below[0].count(TEXT) == len(below[0]) and not any(map(str.isalpha, units[0]))  # dashes, for no units
    if any(units[at] in below[at].texts() for at in worded):
        return False
    over_numbers = [at for at in worded if below[at].count(NUMBER) and not below[at].count(TEXT)]
    has_no_label = table.columns[0].cells.kinds[0] != TEXT and not below[0].count(EMPTY)
    if has_no_label and over_numbers == worded:
        return True
    if not over_numbers:
        return all(_OF_WORDS.fullmatch(units[at]) for at in worded)
    return all(_OF_WORDS.fullmatch(units[at]) or _UNIT.fullmatch(units[at]) for at in over_numbers)


def split_unit(text: str) -> tuple[str, str] | None:
    """The number and the unit."""
    parts = _WITH_UNIT.fullmatch(narrow(text))
    return (parts[1], parts[2]) if parts else None


def without_unit(column: Column, unit: str = "") -> Column:
    """The column with '52 mm' as 52, if its numbers all have the one unit or none, or where they have `unit`."""
    texts = set(column.cells.values[column.cells.kinds == TEXT].tolist())
    found = {text: parts for text in texts if (parts := split_unit(text)) and unit in ("", parts[1])}
    if len({own.casefold() for _, own in found.values()}) != 1:
        return column
    bare = [found[cell][0] if cell in found else cell for cell in column.cells.values.tolist()]
    return replace(column, cells=Cells.of(text_column(bare)))
