"""How a result records where a second table was read."""

from xlbridge.tables.addresses import Origin
from xlbridge.tables.table import Table


def place_of(table: Table | None, main: Origin) -> str | None:
    """Its range, and its file if that is not the `main` table's. None for no table, or for data from Python."""
    if table is None:
        return None
    is_apart = table.origin.file not in ("", main.file)
    return f"{table.origin.file}, {table.source}" if is_apart else table.source or None
