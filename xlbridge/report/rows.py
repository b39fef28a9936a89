"""Fill in the rows of tables that the renderer drew in outline.

Making a cell object for each value is nearly all the cost of a long result. Every row of a table looks
the same, so the row that openpyxl drew serves as the pattern for the others, which are written as text.
"""

import re
from collections.abc import Iterator, Mapping
from html import escape
from itertools import repeat

from xlbridge.core import progress
from xlbridge.core.arrays import Array, plain_values
from xlbridge.core.messages import say
from xlbridge.report.blocks import Table
from xlbridge.report.layout import row_heights
from xlbridge.report.styles import storable

_BATCH = 5_000
_CELL = re.compile(r'<c r="([A-Z]+)\d+"( s="\d+")')


def filled(sheet: bytes, bodies: Mapping[int, Table]) -> Iterator[bytes]:
    """A sheet's XML, in pieces. `bodies` has each table, by the number of its first row."""
    done = 0
    for first, table in bodies.items():
        start = sheet.index(b'<row r="%d"' % first, done)
        end = sheet.index(b"</row>", start) + len(b"</row>")
        yield sheet[done:end]
        yield from _middle_rows(table, first, _CELL.findall(sheet[start:end].decode()))
        done = end
    yield sheet[done:]


def _middle_rows(table: Table, first: int, pattern: list[tuple[str, str]]) -> Iterator[bytes]:
    cells = "".join(f'<c r="{letters}{{0}}"{style}{{{at}}}' for at, (letters, style) in enumerate(pattern, 2))
    write_row = f'<row r="{{0}}"{{1}}>{cells}</row>'.format
    heights = {row: f' ht="{height}" customHeight="1"' for row, height in row_heights(table).items()}
    for start in range(1, len(table) - 1, _BATCH):
        progress.announce(say("Writing the result sheets"), start / len(table))
        stop = min(start + _BATCH, len(table) - 1)
        numbers = map(str, range(first + start, first + stop))
        columns = [_contents(field.values[start:stop]) for field in table.fields]
        sizes = map(heights.get, range(start, stop), repeat(""))
        yield "".join(map(write_row, numbers, sizes, *columns)).encode()


def _contents(values: Array) -> Iterator[str]:
    items = plain_values(values)
    return map({item: _content(item) for item in set(items)}.__getitem__, items)


def _content(value: object) -> str:
    """The rest of a cell, after its address and style."""
    if value is None or value == "":
        return "/>"
    if isinstance(value, str):
        return f' t="inlineStr"><is><t xml:space="preserve">{escape(storable(value), quote=False)}</t></is></c>'
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    return f"><v>{value:.16g}</v></c>"
