"""A file's table as a DataFrame, for Python programs."""

import os

import numpy as np
import pandas as pd

from xlbridge.core.arrays import Array
from xlbridge.formats.source import Source
from xlbridge.tables.cells import EMPTY, NUMBER, TEXT
from xlbridge.tables.first_row import with_true_header
from xlbridge.tables.table import Column


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
) -> pd.DataFrame:
    """Find the table in a workbook or text file, and return it.

    Numbers stored as text become numbers, and labels such as `007` and `NA` stay as they were typed.
    The first row is the header unless it looks like the rows under it; `header` overrules that.
    `attrs["source"]` is the range that was read, and `attrs["notes"]` says what was left out.

    Raises `InputError` for a file that cannot be read, and for an error cell.
    """
    table = Source(path, sheet, range, encoding).table(lambda table: len(table.rows) > 0, "a table")
    if header is None:
        table = with_true_header(table)
    elif not header:
        table = table.without_header()
    frame = pd.DataFrame({at: _values(column) for at, column in enumerate(table.columns)})
    if table.header is not None:
        frame.columns = pd.Index([column.name for column in table.columns])
    frame.attrs = {"source": table.source, "notes": list(table.notes)}
    return frame


def _values(column: Column) -> Array:
    cells = column.cells
    column.refuse_error_cells()
    is_padded = (
        isinstance(value, str) and value[:1] == "0" and value[1:2].isdigit() for value in set(cells.values.tolist())
    )
    if (cells.kinds <= NUMBER).all() and cells.count(NUMBER) and not any(is_padded):
        is_whole = (cells.numbers == np.trunc(cells.numbers)) & (np.abs(cells.numbers) < 2**53)
        return cells.numbers.astype(np.int64) if is_whole.all() else cells.numbers
    values = np.array(cells.texts(), object) if cells.count(TEXT, NUMBER) else cells.values
    return np.where(cells.kinds == EMPTY, np.array(None), values)
