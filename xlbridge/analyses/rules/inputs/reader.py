"""The input of design rules: from a source to a checked decision table."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rules.inputs.attributes import MISSING, Attribute, categories, in_intervals, is_measurement
from xlbridge.analyses.rules.inputs.columns import NAME_THE_CLASSES, find_decision, read_attributes
from xlbridge.analyses.rules.inputs.decision_table import DecisionTable
from xlbridge.core.text import counted, listed, quoted
from xlbridge.formats.source import Source
from xlbridge.tables.aliases import role_of
from xlbridge.tables.first_row import with_true_header
from xlbridge.tables.table import Column, Labels, Table
from xlbridge.tables.units import without_unit

MOST_CLASSES = 100


def read(source: Source, decision: str | None, bins: int | None) -> tuple[DecisionTable, Table, list[str]]:
    """The checked table, the cells that it came from, and notes on how they were read."""
    found = source.table(fits, "a decision table")
    found.check_roles("sample")
    table = with_true_header(found)
    notes = list(table.notes)
    if table.header is None and found.header is not None:
        notes.append("The table has no header, so its columns are named by their letters.")
    place = table.columns.index(find_decision(table, decision, notes))
    table = _with_decisions(table, table.columns[place], decision is not None, notes)
    deciding = table.columns[place]
    attributes, labels = read_attributes(table, [each for each in table.columns if each is not deciding], bins, notes)
    measured = without_unit(deciding)
    classes = in_intervals(measured, bins, notes) if is_measurement(measured) else categories(deciding, notes)
    _check_classes(table, deciding, classes)
    return DecisionTable(_sample_names(table, labels), attributes, classes), found, notes


def fits(table: Table) -> bool:
    """Whether a sheet may be meant as a decision table: it is not ratings, and its values repeat."""
    if len(table.columns) < 2 or len(table.rows) < 2 or table.find("rater"):
        return False
    repeating = [column for column in table.columns if len(set(column.cells.texts())) < len(table.rows)]
    is_ratings = role_of(table.origin.sheet) == "rating" and not any(column.is_text for column in repeating)
    return len(repeating) >= 2 and not is_ratings


def _with_decisions(table: Table, deciding: Column, is_named: bool, notes: list[str]) -> Table:
    """The table less the rows whose class is not known."""
    classes = categories(deciding, [])
    is_known = np.array([value != MISSING for value in classes.values], bool)[classes.codes]
    if not is_named and 0 < is_known.sum() < len(is_known) / 2:  # more likely jottings than the classes
        raise table.origin.error(
            f"the last column, {deciding.title}, is filled in for only {is_known.sum():,} of the {len(is_known):,} "
            f"samples; {NAME_THE_CLASSES}"
        )
    if is_known.sum() < 2:
        raise table.origin.error(
            f"the decision {deciding.title} is filled in for {counted(int(is_known.sum()), 'sample')}; "
            "give a header, and under it a row a sample with its attributes and its class"
        )
    if is_known.all():
        return table
    rows = [f"row {row + 1}" for row in table.rows[~is_known].tolist()]
    notes.append(f"Left out for having no {deciding.title}: {listed(rows, 10)}.")
    numbers = {row: f"{number}" for number, row in enumerate(table.rows.tolist(), 1)}
    return replace(table.keep_rows(is_known), margin=table.margin or numbers)


def _check_classes(table: Table, deciding: Column, classes: Attribute) -> None:
    size = len(classes.values)
    if size == 1:
        problem = f"is {quoted(classes.values[0])} in every row, so there is nothing to tell apart"
    elif size > MOST_CLASSES:
        problem = f"has {size:,} classes, which is over the limit of {MOST_CLASSES}"
    elif size == len(table.rows) > 3:
        problem = "differs in every row, so it is a label"
    else:
        return
    raise table.origin.error(f"the decision {deciding.title} {problem}; {NAME_THE_CLASSES}")


def _sample_names(table: Table, labels: list[Column]) -> list[str]:
    if labels:
        names = max(labels, key=lambda each: (table.role(each) == "sample", each.is_text)).cells.texts()
    else:
        names = table.margin_texts
    return [name or number for name, number in zip(names, Labels.numbered(len(names)).names, strict=True)]
