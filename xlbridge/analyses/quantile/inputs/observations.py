"""The checked input of a quantile model: a response, and the columns that may explain it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from xlbridge.analyses.quantile.declaration import CATEGORIES, PREDICTORS, RESPONSE
from xlbridge.analyses.quantile.inputs.cases import Cases, best_label, names_rows, note, with_empty_rows
from xlbridge.analyses.quantile.inputs.variables import (
    MISSING,
    MOST_LEVELS,
    Variable,
    amounts,
    describe,
    encoded,
    is_words,
    unit_of,
)
from xlbridge.analyses.quantile.maths.linear import independent
from xlbridge.analyses.quantile.maths.predictors import Predictors
from xlbridge.core.arrays import Array
from xlbridge.core.text import counted, quoted
from xlbridge.tables import naming
from xlbridge.tables.addresses import Origin
from xlbridge.tables.cells import EMPTY, NUMBER, TEXT, label_key
from xlbridge.tables.summaries import total_among
from xlbridge.tables.table import Column, Table

MOST_PREDICTORS = 1000
COLLINEAR = "Left out as collinear, since earlier columns give them exactly: {}."


@dataclass(frozen=True)
class Observations:
    """`response` and `predictors` hold the rows that are fitted, and `cases` all rows of the table.

    The table itself is not kept, as its cells take more memory than any model. `first_row` is the sheet's row of the
    first case, and `place` the table's range.
    """

    origin: Origin
    place: str
    first_row: int
    response_name: str
    response: Array
    variables: tuple[Variable, ...]
    predictors: Predictors
    cases: Cases
    notes: list[str]


def observe(
    table: Table, response: str, predictors: Sequence[str] | None, categories: Sequence[str], complete_rows: bool
) -> Observations:
    """With `complete_rows`, a row that lacks a predictor is not fitted."""
    notes = list(table.notes)
    columns = naming.named_columns(table)
    response = naming.require(table, columns, response, RESPONSE.flag)
    observed = _response(columns[response])
    coded = naming.require_all(table, columns, categories, CATEGORIES.flag)
    labels = [name for name in columns if name not in {response, *coded} and names_rows(table, columns[name])]
    if predictors is None:
        names = [name for name in columns if name not in {response, *labels}]
        note(notes, "Left out as names or ids: {}. To use one, list it among the predictors.", labels)
    else:
        names = _listed_predictors(table, columns, predictors, response)
    if len(names) > MOST_PREDICTORS:
        raise table.origin.error(
            f"there are {len(names):,} predictors, which is over the limit of {MOST_PREDICTORS:,}; "
            f"choose some with {PREDICTORS.flag}"
        )
    is_category = {name: name in coded or is_words(columns[name]) for name in names}
    is_filled = {name: columns[name].cells.kinds >= (EMPTY + 1 if is_category[name] else NUMBER) for name in names}

    is_used = _fitted(columns[response], observed, notes)
    empty = [name for name in names if not (is_filled[name] & is_used).any()]
    names = [name for name in names if name not in empty]
    if complete_rows:
        is_used = _complete(table, is_used, {name: is_filled[name] for name in names}, notes)
    rows = slice(None) if is_used.all() else np.flatnonzero(is_used)

    variables = [_variable(name, columns[name], rows, is_category[name]) for name in names]
    everyone = encoded(variables, [columns[name] for name in names], len(table.rows))
    is_kept = _informative(everyone if is_used.all() else everyone.keep(np.flatnonzero(is_used)), names, empty, notes)
    merged = [own[0] for variable in variables for own in variable.spellings if len(set(map(label_key, own))) > 1]
    note(notes, "Written in several ways, but taken as one category each: {}.", merged)
    if not is_kept.all():
        everyone = Predictors(everyone.values[is_kept], tuple(compress(everyone.levels, is_kept)))
    fitted = everyone if is_used.all() else everyone.keep(np.flatnonzero(is_used))
    cases = with_empty_rows(Cases(everyone, best_label([columns[name] for name in labels]), observed), table)
    first_row = 2 if table.header is None else int(table.rows[0]) + 1  # a DataFrame is taken to stand at A1
    kept = tuple(compress(variables, is_kept))
    return Observations(table.origin, table.source, first_row, response, observed[rows], kept, fitted, cases, notes)


def _response(column: Column) -> Array:
    if is_words(column):
        raise column.error(
            int((column.cells.kinds == TEXT).argmax()),
            f"is text, but the response {column.title} must be numbers; choose another column with {RESPONSE.flag}",
        )
    numbers = amounts(column, "a number, as the response must be", unit_of(column))
    if np.isnan(numbers).all():
        raise column.origin.error(f"the response {column.title} has no numbers; give a table with rows of data")
    return numbers


def _fitted(column: Column, observed: Array, notes: list[str]) -> Array:
    """The rows that have a response of their own. A total that has no name would pull any line to itself."""
    is_used: Array = ~np.isnan(observed)
    if not is_used.all():
        notes.append(f"Left out for want of a response: {counted(int((~is_used).sum()), 'row')}.")
    if (total := total_among(observed)) is not None:
        is_used[total] = False
        place = column.origin.cell(int(column.rows[total]), column.position)
        notes.append(f"Left out of the fit as a total: the row of {place}, which is the sum of the other responses.")
    return is_used


def _listed_predictors(table: Table, columns: dict[str, Column], wanted: Sequence[str], response: str) -> list[str]:
    names = naming.require_all(table, columns, wanted, PREDICTORS.flag)
    if response in names:
        raise table.origin.error(f"{quoted(response)} cannot explain itself; take it out of {PREDICTORS.flag}")
    return names


def _complete(table: Table, is_used: Array, is_filled: dict[str, Array], notes: list[str]) -> Array:
    gaps = {name: count for name, filled in is_filled.items() if (count := int((is_used & ~filled).sum()))}
    if not gaps:
        return is_used
    complete: Array = is_used & np.all([is_filled[name] for name in gaps], axis=0)
    worst = sorted(gaps, key=gaps.__getitem__, reverse=True)
    if complete.sum() * 2 < is_used.sum():
        raise table.origin.error(
            f"only {complete.sum():,} of {is_used.sum():,} rows have every predictor, and {quoted(worst[0])} is "
            f"missing in {gaps[worst[0]]:,}; choose the others with {PREDICTORS.flag}, "
            "or use a tree, which keeps such rows"
        )
    lost = counted(int(is_used.sum() - complete.sum()), "row")
    note(notes, f"Left out of the fit for a missing value in {{}}: {lost}. Predictions use the mean for it.", worst)
    return complete


def _variable(name: str, column: Column, rows: Array | slice, is_category: bool) -> Variable:
    """A category's levels are those of the rows that are fitted."""
    variable = describe(name, column.keep(rows) if is_category else column, is_category)
    if len(levels := set(variable.levels) - {MISSING}) > MOST_LEVELS:
        raise column.origin.error(
            f"{quoted(name)} has {len(levels):,} categories, which is over the limit of {MOST_LEVELS:,}; "
            f"merge some, or choose the other columns with {PREDICTORS.flag}"
        )
    return variable


def _informative(predictors: Predictors, names: list[str], empty: list[str], notes: list[str]) -> Array:
    """Which variables are neither constant nor a linear function of earlier ones."""
    varies = np.array([(line != line[0]).any() for line in predictors.values], bool)  # being missing is a value too
    note(notes, "Left out as constant or empty: {}.", [*empty, *compress(names, ~varies)])
    # A column with gaps says something by where they are, and with few rows any column is collinear by chance.
    numbers = np.flatnonzero(varies & (np.array(predictors.levels) == 0) & ~np.array(predictors.has_gaps, bool))
    is_collinear = np.zeros(len(names), bool)
    if 1 < len(numbers) < len(predictors) / 2:
        is_collinear[numbers] = ~independent(predictors.design(predictors.terms(numbers.tolist())))
    note(notes, COLLINEAR, list(compress(names, is_collinear)))
    return np.asarray(varies & ~is_collinear)
