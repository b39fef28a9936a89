"""Raters, samples and adjectives that are named like another kind of column: Mode, Order, 'Rater (Ann)'."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.classes.inputs.panel import is_rating
from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.analyses.classes.inputs.surveys import repeats
from xlbridge.tables.aliases import STATISTICS, family, fold, role_of
from xlbridge.tables.cells import NUMBER
from xlbridge.tables.labels import are_serial
from xlbridge.tables.statistics import sums_up
from xlbridge.tables.table import Column, Table


def with_plain_names(table: Table, scale: Scale) -> Table:
    """The table, in which a header has no role if its column holds ratings like those beside it."""
    if (rating := table.find("rating")) and fold(rating.name) != "value":
        return table
    roles = {column: role for column in table.columns if (role := table.role(column)) not in (None, "rating", "design")}
    suspects = [each for each, role in roles.items() if role not in table.roles and _holds_ratings(each, scale)]
    if not suspects:
        return table
    rated = [column for column in table.columns if column not in roles and _holds_ratings(column, scale)]
    if family([column.name for column in rated]) is not None:  # among judge1 to judge9, any other name is odd
        return table
    names = {column.name for column in suspects if _is_namesake(table, column, suspects, rated)}
    return replace(table, meaning=lambda header: None if header in names else table.meaning(header))


def _holds_ratings(column: Column, scale: Scale) -> bool:
    """Whether it is mostly filled, and all its numbers are on the scale."""
    numbers = column.cells.count(NUMBER)
    return numbers * 2 > len(column.cells) and bool(is_rating(column.cells.numbers, scale).sum() == numbers)


def _is_namesake(table: Table, column: Column, suspects: list[Column], rated: list[Column]) -> bool:
    """Keys stand before the ratings and summaries after them, so a column's place is the first evidence."""
    role, numbers = table.role(column), column.cells.numbers
    is_after = bool(rated) and rated[0].position < column.position
    is_between = is_after and column.position < rated[-1].position
    is_varied = len(np.unique(numbers[~np.isnan(numbers)])) > 2  # two values are more likely a code
    alike = [each.name for each in suspects if fold(each.name) == fold(column.name)]
    if role in ("sample", "rater"):
        return len(set(alike)) > 2 or (is_between and not repeats(table.columns[0]) and table.columns[0].is_text)
    if len(alike) > 1:  # one for each block of ratings
        return False
    if role == "summary":
        return bool(rated) and _is_no_summary(table, column, rated, is_between)
    if role == "background":
        return is_between and is_varied
    if role == "label":
        return is_between or (is_after and not are_serial(numbers))
    return role == "remark" or (is_after and is_varied)


def _is_no_summary(table: Table, column: Column, rated: list[Column], is_between: bool) -> bool:
    verdict = sums_up(column.name, column.cells.numbers, np.array([each.cells.numbers for each in rated]))
    if verdict is False and column.position > rated[-1].position and role_of(column.name, STATISTICS) == "mean":
        raise table.header_error(
            column,
            "heads whole numbers that are not the means of their rows; "
            f"give it a longer name if they are ratings, or else remove it or {table.origin.narrowing}",
        )
    return verdict is False or (verdict is None and is_between)
