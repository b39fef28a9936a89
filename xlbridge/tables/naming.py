"""Find the columns that an option names by their headers."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from xlbridge.core.text import listed, quoted
from xlbridge.tables.addresses import column_letters
from xlbridge.tables.aliases import fold
from xlbridge.tables.table import Column, Table


def named_columns(table: Table) -> dict[str, Column]:
    """Each column under a name of its own. A repeated header gains the heading above it, or its column's letters."""
    repeats = Counter(column.name for column in table.columns)
    names = [
        f"{column.group} {column.name}".strip() if repeats[column.name] > 1 else column.name for column in table.columns
    ]
    repeats = Counter(names)
    return {
        name if name and repeats[name] == 1 else f"{name} (column {column_letters(column.position)})".strip(): column
        for name, column in zip(names, table.columns, strict=True)
    }


def _loosely(header: str) -> str:
    return "".join(unicodedata.normalize("NFKC", header).casefold().split())


def matches(columns: dict[str, Column], wanted: str) -> list[str]:
    """The names that fit best: as typed, then whatever the case and spaces, then whatever stands in brackets."""
    forms: list[Callable[[str], str]] = [str.strip, _loosely]
    for form in forms:
        if found := [name for name in columns if form(name) == form(wanted)]:
            return found
    if "(" in _loosely(wanted):  # 'Salary (2018)' must not find 'Salary (2017)'
        return []
    return [name for name, column in columns.items() if fold(wanted) and fold(column.heading) == fold(wanted)]


def require(table: Table, columns: dict[str, Column], wanted: str, flag: str) -> str:
    found = matches(columns, wanted)
    if not found:
        raise table.no_column(wanted, flag)
    if len(found) > 1:
        names = listed(list(map(quoted, found)), 30, "or")
        raise table.origin.error(f"several columns are headed {quoted(wanted)}; give {flag} one of {names}")
    return found[0]


def require_all(table: Table, columns: dict[str, Column], wanted: Sequence[str], flag: str) -> list[str]:
    """The list was split at its commas, so a header such as 'Area, m²' is joined again."""
    names, start = [], 0
    most = 1 + max(_loosely(name).count(",") for name in columns)
    while start < len(wanted):
        runs = (wanted[start : start + size] for size in range(most, 1, -1))
        run = next((run for run in runs if matches(columns, ",".join(run))), wanted[start : start + 1])
        names.append(require(table, columns, ",".join(run), flag))
        start += len(run)
    return list(dict.fromkeys(names))
