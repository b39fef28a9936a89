"""Tell a numbering of the raters or the samples, such as 1, 2, 3, from ratings."""

import numpy as np

from xlbridge.analyses.classes.inputs.panel import is_rating
from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.core.arrays import Array
from xlbridge.core.errors import InputError
from xlbridge.tables.addresses import Area
from xlbridge.tables.aliases import family, role_of, stem
from xlbridge.tables.cells import DATE, EMPTY, NUMBER, TEXT, ErrorValue
from xlbridge.tables.labels import are_codes, are_serial
from xlbridge.tables.table import Table, error_cell


def settle_header(table: Table, scale: Scale) -> Table:
    """The table with its first row as the header, or as ratings."""
    if table.header is None or not _has_header(table, scale):
        return table.without_header()
    for column, value in zip(table.columns, table.header.values, strict=True):
        if isinstance(value, ErrorValue):
            raise error_cell(table.origin, table.header_row, column.position, value)
    return table


def _has_header(table: Table, scale: Scale) -> bool:
    assert table.header is not None
    first = table.columns[0]
    corner, below = first.name, "".join(first.cells[:1].texts())
    if any(table.role(column) for column in table.columns) and not (
        role_of(below) and role_of(below) == role_of(corner)
    ):
        return True
    head = table.header[np.array([not column.is_text for column in table.columns])]
    numbers = head.numbers[head.kinds == NUMBER]
    if head.count(TEXT, DATE) > len(numbers) or not len(head):
        return True
    verdict = is_numbering(numbers, scale, shortest_doubtful=4)
    restarts = numbers[1:][np.diff(numbers) <= 0]
    if verdict or (any(column.group for column in table.columns) and len(numbers) and set(restarts) == {numbers[0]}):
        return True
    is_labelled = first.is_text or is_numbering(first.cells.numbers, scale) is not False
    if is_labelled and len(numbers) > 1 and not len(restarts) and table.header.kinds[0] == EMPTY:
        return True
    labels = family(first.cells[:100].texts()) if first.is_text else None
    if labels is not None and len(np.unique(numbers)) == len(numbers) > 3 and corner and stem(corner) is None:
        verdict = True if not len(restarts) else None  # 'Model' over S1, S2 and so on, beside numbers that all differ
    if verdict is not None:
        return verdict
    if table.header.kinds[0] == TEXT and not first.is_text:
        return True
    if table.pointed or (labels is not None and labels == stem(corner)):
        return False
    raise unsettled(table, f"row {table.header_row + 1} may be ratings or the raters' numbers", skip_row=True)


def is_numbering(numbers: Array, scale: Scale, shortest_doubtful: int = 99) -> bool | None:
    """Whether a line of numbers is a numbering such as 1, 2, 3 or 101, 102, 104. None if it could be ratings too.

    On the scale, that is 1, 2, 3 and onwards, or `shortest_doubtful` numbers that rise with gaps.
    """
    if len(numbers) < 2 or not are_codes(numbers):
        return False
    off_scale = np.count_nonzero(~is_rating(numbers, scale))
    rises = bool((np.diff(numbers) > 0).all())
    counts = are_serial(numbers) and numbers.min() in (0, 1)
    if not off_scale:
        return None if rises and (counts or (len(numbers) >= shortest_doubtful and numbers[0] == 1)) else False
    return bool(counts or (len(numbers) > 2 and ((rises and off_scale > 1) or off_scale * 2 > len(numbers))))


def unsettled(table: Table, doubt: str, skip_row: bool = False, skip_column: bool = False) -> InputError:
    top = table.rows[0] if skip_row or table.header is None else table.header_row
    area = Area(
        range(top, table.rows[-1] + 1), range(table.columns[skip_column].position, table.columns[-1].position + 1)
    )
    if_file = f", or say where the ratings are with --range, such as {table.origin.qualified(str(area))}"
    heading = "head the raters judge1, judge2 and so on" if skip_row else "head that column 'sample' if it names them"
    return table.origin.error(f"{doubt}; {heading}{if_file * bool(table.origin.file)}")
