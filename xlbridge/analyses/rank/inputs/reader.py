"""The input of a ranking: from a source to checked comparisons and covariates."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.rank.declaration import ITEMS, RATERS
from xlbridge.analyses.rank.inputs import covariates
from xlbridge.analyses.rank.inputs.columns import LAYOUTS, ROLES, find_columns, layout_of
from xlbridge.analyses.rank.inputs.matrix import as_matrix, read_matrix, rows_lost
from xlbridge.analyses.rank.inputs.rows import read_rows
from xlbridge.analyses.rank.inputs.study import Study
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.core.text import counted, listed, quoted
from xlbridge.formats.source import Source
from xlbridge.tables.cells import label_key
from xlbridge.tables.first_row import without_repeated_headers
from xlbridge.tables.places import place_of
from xlbridge.tables.table import Column, Table


def read(source: Source, items: object, raters: object, home: bool) -> Study:
    item_table, rater_table = source.second_table(items, ITEMS.flag), source.second_table(raters, RATERS.flag)
    study = _comparisons(source.table(fits, "paired comparisons"), home)
    if item_table:
        study = replace(study, item_covariates=covariates.read(item_table, study.items, "item", study.notes))
    if rater_table:
        if study.raters is None:
            raise study.table.no_role("rater", "who compared, which the table of raters needs")
        study = replace(study, rater_covariates=covariates.read(rater_table, study.raters, "rater", study.notes))
    tables = {"items": item_table, "raters": rater_table}
    return replace(study, places={name: place_of(table, study.table.origin) for name, table in tables.items() if table})


def fits(table: Table) -> bool:
    if layout_of(find_columns(table)):
        return True
    across = {label_key(column.name) for column in table.columns[1:]}  # only a matrix's first rows are seen
    return len(across.intersection(map(label_key, table.columns[0].cells.texts())) - {""}) >= 2


def _comparisons(table: Table, home: bool) -> Study:
    table.check_roles(*ROLES)
    columns, matrix = find_columns(table), as_matrix(table)
    # A matrix of the items A, B and C, with 'Winner' in its corner, has the headers of a row a comparison.
    is_corner = matrix and matrix[0] is columns.get("winner") and not any(column.is_text for column in matrix[1])
    if (layout := layout_of(columns)) and not is_corner:
        table = without_repeated_headers(table)
        study = read_rows(table, find_columns(table), layout, home)
    elif matrix:
        study = _from_matrix(table, *matrix, home)
    else:
        study = _without_headers(table, columns, home)
    study = _without_empty_rows(study)
    return replace(study, notes=[*table.notes, *study.notes])


def _from_matrix(table: Table, labels: Column, columns: list[Column], home: bool) -> Study:
    if home:
        raise table.origin.error("a matrix does not say who was at home; leave out --home, or give a row for each pair")
    items, a, b, wins = read_matrix(table, labels, columns)
    results = np.zeros((3, len(wins)))
    results[0] = wins
    rows = Comparisons(a, b, results, np.zeros(len(a), np.intp), None, len(items.names), 1)
    notes = [f"As its corner says {labels.title}, each column's item beat the row's."] * rows_lost(labels)
    if not any(column in table.columns for column in columns):
        notes.append("The matrix has no labels, so its items are numbered from the top.")
    return Study(rows, items, None, "matrix", table, notes)


def _without_headers(table: Table, columns: dict[str, Column], home: bool) -> Study:
    """Two columns are winners and losers, and three are two items and the winner, if the first row is data too."""
    names = {label_key(column.name) for column in table.columns} - {""}
    below = {label_key(text) for column in table.columns[:3] for text in set(column.cells.texts())}
    roles = {2: LAYOUTS["winners and losers"], 3: LAYOUTS["choices"]}.get(len(table.columns))
    if roles is None or columns.keys() & {"winner", "loser"} or (names and not names & below):
        found = listed([column.title for column in table.columns], 8)
        raise table.origin.error(
            f"the columns {found} do not say who beat whom; head them 'winner' and 'loser', or 'item_a' and 'item_b' "
            "beside 'winner' or beside 'wins_a' and 'wins_b', or give a square matrix, "
            "or name them as in --column winner=HEADER"
        )
    table = table.without_header()
    columns = dict(zip(roles, table.columns, strict=True))
    study = read_rows(table, columns, layout_of(columns) or "", home)
    return replace(study, notes=[f"The table has no headers, so its columns were read as {listed(roles)}."])


def _without_empty_rows(study: Study) -> Study:
    """Leave out the rows that have no outcome, and the items and raters that are then in none."""
    rows, notes = study.comparisons, list(study.notes)
    if not rows.count.any():
        raise study.table.origin.error(
            "the table holds no comparison with an outcome; fill in who won, under the header"
        )
    if empty := int(np.count_nonzero(rows.count == 0)):
        first = study.table.rows[np.argmin(rows.count)] + 1
        notes.append(
            f"Left out, as no outcome is given or counted: {counted(empty, 'row')}, the first being row {first}."
        )
        rows = rows.with_outcomes(rows.outcomes)
    elif study.layout != "matrix":
        return study
    compared = rows.by_item(rows.count, rows.count) > 0
    if absent := [quoted(study.items.names[at]) for at in np.flatnonzero(~compared)]:
        notes.append(f"Never compared, and so not ranked: {listed(absent)}.")
    items, numbers = study.items.only(compared)
    rows, raters = replace(rows, a=numbers[rows.a], b=numbers[rows.b], n_items=len(items.names)), study.raters
    if raters:
        raters, numbers = raters.only(np.bincount(rows.rater, minlength=rows.n_raters) > 0)
        rows = replace(rows, rater=numbers[rows.rater], n_raters=len(raters.names))
    return replace(study, comparisons=rows, items=items, raters=raters, notes=notes)
