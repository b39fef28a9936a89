"""Sort a table's columns into the decision, attributes, labels and remarks."""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.rules.declaration import DECISION
from xlbridge.analyses.rules.inputs.attributes import (
    MISSING,
    MOST_LEVELS,
    Attribute,
    categories,
    in_intervals,
    is_measurement,
)
from xlbridge.core.text import counted, listed, quoted
from xlbridge.tables import naming
from xlbridge.tables.aliases import DECISIONS, fold, label_kind, role_of
from xlbridge.tables.cells import EMPTY
from xlbridge.tables.labels import are_codes, are_serial, has_categories, is_remarks
from xlbridge.tables.table import Column, Table
from xlbridge.tables.units import without_unit

NAME_THE_CLASSES = "put the column of classes last, or name it with --decision"
MOST_ATTRIBUTES = 500
MOST_VALUES = 5_000
MOST_SAMPLES_BY_VALUES = 50_000_000


def find_decision(table: Table, name: str | None, notes: list[str]) -> Column:
    """The column of that name, or else the last, unless the headers say otherwise."""
    if name is not None:
        columns = naming.named_columns(table)
        return columns[naming.require(table, columns, name, DECISION.flag)]
    *before, last = [each for each in table.columns if not _is_jottings(table, each)] or table.columns
    if role_of(last.name, DECISIONS) or len(before) < 2:
        return last
    headed = [column for column in before if role_of(column.name, DECISIONS)]
    if len(called_so := [column for column in headed if role_of(column.name, DECISIONS) == "decision"]) == 1:
        notes.append(f"{called_so[0].title} was taken as the decision by its header, though it is not the last column.")
        return called_so[0]
    is_label = _is_last_label(table, last)
    if not is_label and role_of(last.name) != "remark":
        if rivals := [column.title for column in headed if len(column.name) > 1]:  # a, b, c and d are only letters
            notes.append(f"The decision is the last column, {last.title}; if it is {rivals[0]}, use --decision.")
        return last
    problem = f"the last column, {last.title}, {'names the samples' if is_label else 'is headed as remarks'}"
    # 'Class' or 'Image' in the middle of a table is as likely an attribute.
    plain = [column for column in before if not _is_last_label(table, column) and not is_remarks(table, column)]
    if len(headed) != 1 or headed[0] not in plain[:1] + plain[-1:]:
        raise table.origin.error(f"{problem}, and no header shows which column is the decision; {NAME_THE_CLASSES}")
    notes.append(f"{headed[0].title} was taken as the decision, since {problem}.")
    return headed[0]


def _is_jottings(table: Table, column: Column) -> bool:
    """A full column of a few remarks, such as Pass and Fail, may be the decision."""
    return is_remarks(table, column) and not has_categories(column)


def _is_last_label(table: Table, column: Column) -> bool:
    """Numbers that all differ may be a measured decision, unless they are headed as labels or number the rows."""
    if len(table.rows) < 4 or role_of(column.name, DECISIONS):
        return False
    if column.is_text:
        return not is_measurement(without_unit(column)) and len(set(column.cells.texts())) > 0.9 * len(table.rows)
    numbers = column.cells.numbers
    return are_codes(numbers) and bool(label_kind(column.heading) or (np.diff(numbers) == 1).all())


def read_attributes(
    table: Table, columns: Sequence[Column], bins: int | None, notes: list[str]
) -> tuple[list[Attribute], list[Column]]:
    """Sort the columns into attributes and labels."""
    if len(columns) > MOST_ATTRIBUTES + 1:
        raise table.origin.error(
            f"there are {len(columns):,} attributes, which is over the limit; keep at most {MOST_ATTRIBUTES} of them"
        )
    attributes: dict[str, Attribute] = {}
    labels, idle = [], []
    for column in columns:
        own_notes: list[str] = []
        if is_remarks(table, column) or column.cells.count(EMPTY) == len(table.rows):
            idle.append(column)
            continue
        attribute, measured = categories(column, own_notes), without_unit(column)
        if _is_label(table, column, measured, attribute, bins):
            labels.append(column)
        elif attribute.name in attributes:
            raise table.origin.error(f"two columns are headed {column.title}; give each attribute its own name")
        else:
            attributes[attribute.name] = in_intervals(measured, bins, notes) if is_measurement(measured) else attribute
            notes += own_notes
    _check_size(table, list(attributes.values()), labels)
    empty = sum(column.cells.count(EMPTY) for column in columns if column not in (*labels, *idle))
    unnamed = [column.title for column in labels if table.role(column) not in ("sample", "label")]
    remarks = {
        f"Taken as labels, since they tell the rows apart, and not as attributes: {listed(unnamed)}.": unnamed,
        f"Left out as empty or as remarks: {listed([column.title for column in idle])}.": idle,
        f"{counted(empty, 'empty cell')} among the attributes counted as the value '{MISSING}'.": empty,
    }
    notes += [note for note, applies in remarks.items() if applies]
    return list(attributes.values()), labels


def _is_label(table: Table, column: Column, measured: Column, attribute: Attribute, bins: int | None) -> bool:
    """A label differs in every row. It may have a few slips, and a long one may have gaps."""
    is_headed, is_first = table.role(column) in ("sample", "label"), column is table.columns[0]
    distinct = len(attribute.values) / len(table.rows)
    if is_headed and (distinct > 0.75 or "sample" in (*table.roles, fold(column.name))):
        return True
    if not is_measurement(measured):
        filled = len(table.rows) - column.cells.count(EMPTY)
        is_long = filled > MOST_LEVELS and len(attribute.values) > 0.9 * filled
        return distinct == 1 or is_long or (is_first and distinct > 0.9)
    numbers = measured.cells.numbers
    if not are_codes(numbers):
        return False
    may_be_codes = is_first or measured is not column  # such as 101A
    return are_serial(numbers) or label_kind(column.name) == "id" or (may_be_codes and bins is None)


def _check_size(table: Table, attributes: list[Attribute], labels: list[Column]) -> None:
    if not attributes:
        why = f", as {listed([each.title for each in labels])} only tell the rows apart" if labels else ""
        raise table.origin.error(f"the table has no attributes{why}; give it columns whose values repeat")
    values = sum(len(attribute.values) for attribute in attributes)
    most = min(MOST_VALUES, MOST_SAMPLES_BY_VALUES // len(table.rows))
    if values > most:
        richest = max(attributes, key=lambda attribute: len(attribute.values))
        raise table.origin.error(
            f"the attributes have {values:,} values, which is over the limit of {most:,} for {len(table.rows):,} rows; "
            f"use fewer rows, or remove {quoted(richest.name)}, which has {len(richest.values):,}"
        )
