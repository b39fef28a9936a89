"""What cannot be read: an input that is too large, or locked. Each limit is checked before the memory is spent."""

from xlbridge.core.errors import InputError
from xlbridge.core.messages import say
from xlbridge.core.text import quoted
from xlbridge.tables.addresses import Origin

MOST_CELLS = 25_000_000
MOST_BYTES = 2**31


def check_cells(origin: Origin, rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        problem = say(
            "{table} spans {rows:,} rows and {columns:,} columns, which is over the limit of {most:,} cells",
            table=quoted(origin.sheet) if origin.sheet else say("the table"),
            rows=rows,
            columns=columns,
            most=MOST_CELLS,
        )
        raise origin.error(problem, say("delete any stray cells"), say("split the table"))


def check_bytes(origin: Origin, size: int) -> None:
    if size > MOST_BYTES:
        size_gb, most_gb = size / 2**30, MOST_BYTES // 2**30
        problem = say(
            "it holds {size:.1f} GB of data, which is over the limit of {most} GB", size=size_gb, most=most_gb
        )
        raise origin.error(problem, say("save the table in a file of its own"), say("split it"))


def locked(origin: Origin) -> InputError:
    return origin.error(say("it is protected by a password"), say("save a copy without the password and give that"))
