"""How large an input may be. Each limit is checked before the memory is spent."""

from xlbridge.core.errors import InputError

MOST_CELLS = 25_000_000
MOST_BYTES = 2**31


def check_cells(name: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"{name} spans {rows:,} rows and {columns:,} columns, which is over the limit of "
            f"{MOST_CELLS:,} cells; delete any stray cells, or split the table"
        )


def check_bytes(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{name} holds {size / 2**30:.1f} GB of data, which is over the limit of "
            f"{MOST_BYTES // 2**30} GB; save the table in a file of its own, or split it"
        )
