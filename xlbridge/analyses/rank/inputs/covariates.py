"""Match a table of covariates to the items or the raters, and turn its categories into numbers."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank.inputs.names import Names
from xlbridge.analyses.rank.maths.model import Covariates
from xlbridge.core.arrays import Array
from xlbridge.core.text import listed, quoted
from xlbridge.tables import dates
from xlbridge.tables.categories import categorise, value_key
from xlbridge.tables.cells import EMPTY, Cells, label_key
from xlbridge.tables.labels import are_codes, is_index, is_remarks, keyed, loose_key
from xlbridge.tables.naming import named_columns
from xlbridge.tables.table import Column, Table
from xlbridge.tables.units import without_unit

MOST_LEVELS = 200


def read(table: Table, named: Names, what: str, notes: list[str]) -> Covariates | None:
    """The covariates of each `what` (item or rater), or None if none varies."""
    found = keyed(table, named.places, "sample" if what == "item" else what, what, f"the table of {what}s")
    table, rows = found.table, found.rows
    if lacking := [at for name, at in named.places.items() if name not in rows]:
        raise named.error(lacking, f"has no row in the table of {what}s; add one, or spell it alike in both tables")
    order = np.array([rows[name] for name in named.places])
    notes += table.notes
    if spare := [quoted(text) for text in found.names if label_key(text) not in named.places]:
        notes.append(f"In the table of {what}s, but in no comparison: {listed(spare)}.")
    parts = {
        column: {} if _is_aside(table, column) else _terms(name, column.keep(order), table.role(column), what)
        for name, column in _named(table).items()
        if column is not found.key
    }
    if idle := [column.title for column, terms in parts.items() if not terms]:
        notes.append(f"Not used as {what} covariates, being names, remarks or the same for all: {listed(idle)}.")
    terms = [(source, *term) for source, each in enumerate(parts.values()) for term in each.items()]
    if not terms:
        return None
    sources, names, values = zip(*terms, strict=True)
    return Covariates(np.stack(values, axis=1), list(names), np.array(sources))


def _named(table: Table) -> dict[str, Column]:
    return {name if column.name else column.heading: column for name, column in named_columns(table).items()}


def _is_aside(table: Table, column: Column) -> bool:
    return is_remarks(table, column) or (is_index(table, column) and are_codes(column.cells.numbers))


def _terms(name: str, column: Column, role: str | None, what: str) -> dict[str, Array]:
    """A number is one term. A category has a 0/1 term for each level but the alphabetically first."""
    size, is_label = len(column.cells), role in ("label", "sample", "rater")
    if role == "timestamp" or column.cells.count(EMPTY) == size:
        return {}
    if dates.holds_dates(column.cells):
        column = replace(column, cells=Cells.of(dates.days(column)[0]))
    elif not (measured := without_unit(column)).is_text and not is_label:
        column = measured
    if not column.is_text:
        if is_label and are_codes(column.cells.numbers):
            return {}
        numbers = _numbers(column, what)
        return {name: numbers} if np.ptp(numbers) > 1e-12 * np.abs(numbers).max() else {}
    if (is_label or size > 2) and len(set(map(_level, column.cells.texts()))) == size:
        return {}
    column.labels(f"{what}'s {name}")  # refuses an empty cell
    codes, levels = categorise(column, "", key=_level)
    if len(levels) > MOST_LEVELS:
        raise column.origin.error(
            f"the column {column.title} has {len(levels):,} categories, which is over the limit of {MOST_LEVELS}; "
            "merge some, or leave the column out"
        )
    return {f"{name}[{levels[code][0]}]": (codes == code).astype(float) for code in range(1, len(levels))}


def _level(text: str) -> str:
    """'M' and 'm' are one level."""
    return loose_key(text) if len(text.strip()) == 1 else value_key(text)


def _numbers(column: Column, what: str) -> Array:
    numbers = np.asarray(column.numbers("a number like the rest of its column", "leave the column out"), float)
    for at in np.flatnonzero(~(np.abs(numbers) < 1e100))[:1]:
        fault = "has no value" if np.isnan(numbers[at]) else "is too large"
        problem = f"{fault}, but each {what} needs its {column.title}; fill it in, or leave the column out"
        raise column.origin.cell_error(int(column.rows[at]), column.position, problem)
    return numbers
