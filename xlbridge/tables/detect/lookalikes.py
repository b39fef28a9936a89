"""Numbers that would pass for ratings, and are asked about: counts, ranks, or an odd column such as a price band."""

from collections import Counter

import numpy as np

from xlbridge.core.errors import InputError, Question
from xlbridge.core.messages import Setting, say
from xlbridge.tables.detect import surveys, words
from xlbridge.tables.names import family, stem
from xlbridge.tables.scale import Scale
from xlbridge.tables.table import Table


def check_raters(table: Table, scale: Scale) -> None:
    """For a table whose columns are raters."""
    raters = table.data
    names = [column.name for column in raters]
    if all(names) and len(set(names)) > 1 and min(Counter(names).values()) > 1 and not raters[-1].group:
        problem = say("the header {title} stands twice, as if for two tables", title=raters[0].title)
        raise table.origin.error(problem, say("keep one of them"), table.origin.narrowing)
    if table.pointed or table.only or not any(names):
        return
    are_numbered = family(names) is not None
    if all(names) and len(raters) == scale.points and not are_numbered and len(table.rows) > 2:
        _refuse_counts(table)
    if len(raters) > 3 and 2 < len(table.rows) <= scale.points:
        lines = np.array([column.cells.numbers for column in raters])
        if surveys.share_of_ranks(lines, 3) == 1 and (lines != lines[0]).any():
            raise _ranks(
                table, say("each column has 1, 2, 3 and so on once, so these may be ranks rather than ratings")
            )
    for column in raters:
        is_odd = len(names) > 3 and are_numbered and stem(column.name) is None
        is_overall = words.meaning("ends", column.name) == "overall"
        if not table.is_given(column) and (not column.name or is_odd or is_overall):
            problem = say(
                "the column {title} is headed unlike the raters' columns, so it may not be a rater", title=column.title
            )
            raise table.ask_about_column(column, problem, say("point to the ratings with {--range}"))


def _refuse_counts(table: Table) -> None:
    sums = np.nansum([column.cells.numbers for column in table.data], axis=0)
    if np.ptp(sums) <= 1:
        raise table.origin.error(
            say("every row adds up to about {total:g}, like counts of the raters who gave each point", total=sums[0]),
            say("give each rater's own rating"),
            say("point to them with {--range} if these are ratings"),
            kind=Question,
        )


def check_samples(table: Table) -> None:
    """For a table whose columns are samples. A ranking's 1 is the best, so it would give the opposite advice."""
    if not table.only and not table.pointed and surveys.is_ranking(table.data):
        raise _ranks(table, say("each row has 1, 2, 3 and so on once, so these may be ranks rather than ratings"))


def _ranks(table: Table, problem: str) -> InputError:
    columns = Setting("use", f"{table.data[0].letter}:{table.data[-1].letter}")
    remedy = say("give {setting} if these are ratings", setting=columns)
    return table.origin.error(problem, say("give a table of ratings"), remedy, kind=Question)
