"""The rows that a model predicts, and the column that names them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.quantile.inputs.variables import MOST_LEVELS, Variable, encoded, is_words
from xlbridge.analyses.quantile.maths.predictors import Predictors
from xlbridge.core.arrays import Array
from xlbridge.core.text import listed, quoted
from xlbridge.tables import naming
from xlbridge.tables.aliases import label_kind, role_of
from xlbridge.tables.cells import EMPTY, NUMBER
from xlbridge.tables.labels import are_codes, is_remarks
from xlbridge.tables.table import Column, Table


@dataclass(frozen=True)
class Cases:
    """Rows to predict. `names` is a column that names them, and `observed` their responses, if there are any."""

    predictors: Predictors
    names: Column | None = None
    observed: Array | None = None


def new_cases(table: Table, variables: Sequence[Variable], needed: set[int]) -> tuple[Cases, list[str]]:
    """Rows to predict, and notes on them. Only the variables that the models use need be there."""
    columns, notes = naming.named_columns(table), list(table.notes)
    notes += ["The table to predict has no rows under its headers."] * (not len(table.rows))
    found: list[Column | None] = [None] * len(variables)
    for at in sorted(needed):
        names = naming.matches(columns, variables[at].name)
        if len(names) != 1:
            raise table.origin.error(
                f"the rows to predict need one column headed {quoted(variables[at].name)}, as the model uses it; "
                "give them the input's headers"
            )
        found[at] = columns[names[0]]
    predictors = encoded(variables, found, len(table.rows))
    lacking = [variables[at].name for at in sorted(needed) if predictors.has_gaps[at]]
    note(
        notes,
        "Some rows to predict have a missing value or a new category in {}. Such a row counts as average in a "
        "linear model, and in a tree it follows the larger branch unless the input had such rows too.",
        lacking,
    )
    labels = [column for column in columns.values() if column not in found and names_rows(table, column)]
    return with_empty_rows(Cases(predictors, best_label(labels)), table), notes


def with_empty_rows(cases: Cases, table: Table) -> Cases:
    """The reader passes over empty rows, but the predictions must line up with a DataFrame's."""
    if table.header is not None or table.pointed is None or len(table.pointed.rows) == len(table.rows):
        return cases
    count = len(table.pointed.rows)

    def spread(values: Array) -> Array:
        whole = np.full((*values.shape[:-1], count), np.nan)
        whole[..., table.rows] = values
        return whole

    observed = None if cases.observed is None else spread(cases.observed)
    return Cases(Predictors(spread(cases.predictors.values), cases.predictors.levels), observed=observed)


def note(notes: list[str], sentence: str, names: Sequence[str]) -> None:
    if names:
        notes.append(sentence.format(listed(list(map(quoted, names)), 20)))


def best_label(labels: list[Column]) -> Column | None:
    return max(labels, key=lambda column: (role_of(column.name) != "remark", column.is_text), default=None)


def names_rows(table: Table, column: Column) -> bool:
    """Whether the column is a name, an id or a remark, which explains nothing about a new row."""
    cells, kind = column.cells, label_kind(column.name)
    if kind == "id":
        return True
    if not is_words(column):
        return kind == "number" and are_codes(cells.numbers[cells.kinds == NUMBER])
    values = cells.values[cells.kinds != EMPTY].tolist()
    most = min(max(len(values) / 2, 2), MOST_LEVELS, max(len(values) / 10, 30) if kind else np.inf)
    return len(set(values)) > most or is_remarks(table, column)
