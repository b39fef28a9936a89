"""Tell the columns of ratings from those beside them: labels, means and remarks."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from xlbridge.analyses.classes.inputs.numbering import is_numbering, unsettled
from xlbridge.analyses.classes.inputs.panel import is_off_scale
from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.core.errors import InputError
from xlbridge.tables.addresses import column_letters
from xlbridge.tables.aliases import family, fold, stem
from xlbridge.tables.cells import DATE, NUMBER, TEXT
from xlbridge.tables.labels import is_index
from xlbridge.tables.statistics import is_mean
from xlbridge.tables.summaries import summary_lines
from xlbridge.tables.table import Column, Table

_OVERALL = ("overall", "総合", "종합")  # a good adjective, but no rater
_KEY_ROLES = ("sample", "rater", "adjective", "label", "timestamp", "export", "background", "remark")


@dataclass(frozen=True)
class Parts:
    """`keys` say whose ratings a row holds, `ratings` hold them, and `ignored` are neither."""

    keys: list[Column]
    ratings: list[Column]
    ignored: list[Column]


def split_columns(table: Table, scale: Scale) -> Parts:
    kin = family([column.name for column in table.columns if not table.role(column)])
    parts = Parts([], [], [])
    for column in table.columns:
        role = table.role(column)
        if role == "summary":
            parts.ignored.append(column)
        elif role in _KEY_ROLES or not (
            role or parts.ratings or _is_kin(column, kin) or not _is_label(table, column, kin, scale)
        ):
            parts.keys.append(column)
        else:
            parts.ratings.append(column)
    while len(parts.ratings) > 1 and _is_remark(table, parts.ratings[-1], parts.ratings[-2], kin):
        parts.ignored.append(parts.ratings.pop())
    numbers = [column.cells.numbers for column in parts.ratings]
    summaries = summary_lines([column.name for column in parts.ratings], numbers, partial(is_off_scale, scale))
    if not table.pointed and len(numbers) > 2 and not parts.ratings[-1].name and is_mean(numbers[-1], numbers[:-1]):
        summaries.append(len(numbers) - 1)
    parts.ignored.extend(parts.ratings.pop(at) for at in reversed(summaries))
    return parts


def _is_kin(column: Column, kin: str | None) -> bool:
    return kin is not None and stem(column.name) == kin


def _is_label(table: Table, column: Column, kin: str | None, scale: Scale) -> bool:
    """For a column that stands left of all ratings, and whose header does not say what it is."""
    is_first = column is table.columns[0]
    if column.is_text:
        return is_first or _is_wordy(column)
    verdict = is_numbering(column.cells.numbers, scale, shortest_doubtful=2 if column.name else 4)
    if verdict or not is_first:
        return bool(verdict)
    if is_index(table, column):
        return len(np.unique(column.cells.numbers)) == len(column.cells)
    if verdict is False or (table.pointed and kin is None):
        return False
    if kin is not None:
        return True
    doubt = f"column {column_letters(column.position)} may be ratings or the samples' numbers"
    raise unsettled(table, doubt, skip_column=len(table.columns) > 1)


def _is_wordy(column: Column) -> bool:
    """Words throughout, as opposed to one stray word in a very short table."""
    return not column.cells.count(NUMBER) and column.cells.count(TEXT, DATE) > (
        0 if column.name and len(column.cells) > 1 else 2
    )


def _is_remark(table: Table, column: Column, before: Column, kin: str | None) -> bool:
    if _is_kin(column, kin) or table.role(column) or column.cells.count(NUMBER):
        return False
    is_apart = column.position > before.position + 1 or (bool(before.name) and not column.name)
    return _is_wordy(column) or (is_apart and column.is_text) or (kin is not None and not column.cells.kinds.any())


def check_raters(table: Table, raters: list[Column], scale: Scale) -> None:
    """Refuse numbers that would pass for ratings: a table of counts, or an odd column such as a price band."""
    names = [column.name for column in raters]
    if not table.pointed and all(names) and len(raters) == scale.points and not family(names) and len(table.rows) > 2:
        totals = np.nansum([column.cells.numbers for column in raters], axis=0)
        if np.ptp(totals) <= 1:
            raise table.origin.error(
                f"every row adds up to about {totals[0]:g}, like counts of the raters who gave each point; "
                "give each rater's own rating or, if these are ratings, point to them with --range"
            )
    is_numbered = len(names) > 3 and family(names) is not None
    for column in raters if not table.pointed and any(names) else ():
        if not column.name or fold(column.name) in _OVERALL or (is_numbered and stem(column.name) is None):
            raise table.origin.error(
                f"column {column.title} is headed unlike the raters' columns, so it may not be a rater; "
                "head it like them if it is a rater, or else point to the ratings with --range"
            )
    if all(names) and len(set(names)) > 1 and min(Counter(names).values()) > 1 and not raters[-1].group:
        raise two_tables(table, raters[0])


def two_tables(table: Table, twice: Column) -> InputError:
    return table.origin.error(
        f"the header {twice.title} stands twice, as if for two tables; keep one of them, or {table.origin.narrowing}"
    )
