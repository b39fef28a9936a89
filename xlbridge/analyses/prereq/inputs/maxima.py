"""A gradebook's row of maximum scores."""

from dataclasses import dataclass, field

import numpy as np

from xlbridge.core.text import quoted
from xlbridge.tables.aliases import classroom_role, fold
from xlbridge.tables.statistics import may_be_summary
from xlbridge.tables.summaries import edge_titles
from xlbridge.tables.table import Table

_WORTH = ("points", "marks")  # what each question is worth, right under the header


@dataclass(frozen=True)
class MaximaRow:
    """`numbers` go by their column's position. If they `may_be_best` scores only, any other maximum comes first."""

    numbers: dict[int, float] = field(default_factory=dict)
    may_be_best: bool = False


def without_maxima(table: Table) -> tuple[Table, MaximaRow]:
    """The table less a row such as 'Points possible', and what that row says."""
    titles = edge_titles(table)
    rows = [
        row for row, title in titles.items() if classroom_role(title) == "max" or (not row and fold(title) in _WORTH)
    ]
    if not rows:
        return table, MaximaRow()
    numbers = np.column_stack([np.where(bool(table.role(each)), np.nan, each.cells.numbers) for each in table.columns])
    asides = [row for row in titles if row in rows or may_be_summary(titles[row])]
    students = np.delete(np.arange(len(numbers)), asides)
    best = np.fmax.reduce(numbers[students], initial=0)

    def tops_the_students(row: int) -> bool:
        """Among the other students, 'Max' is one of them."""
        is_apart = (students > row).all() or (students < row).all()
        return bool(is_apart and (numbers[row] > 1).any() and not (best > numbers[row]).any())

    plain = [row for row in rows if not may_be_summary(titles[row])]
    rows = list(dict.fromkeys([*plain, *filter(tops_the_students, rows)]))
    if not rows:
        return table, MaximaRow()
    row = rows[0]
    given = {each.position: most for each, most in zip(table.columns, numbers[row], strict=True) if most >= 0}
    may_be_best = not plain and bool((students < row).all()) and not (numbers[row] > best).any()
    note = f"The row {quoted(titles[row])} gave the maximum scores{' that nothing else gave' * may_be_best}."
    return table.leaving_out(rows, note), MaximaRow(given, may_be_best)
