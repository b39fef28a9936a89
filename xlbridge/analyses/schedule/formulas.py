"""The cell formula of a schedule."""

from xlbridge.analyses.schedule.analysis import schedule_pairs
from xlbridge.core.arrays import Columns
from xlbridge.formats.ranges import Range


def pair_schedule(items: Range, pilot: Range | None, n_raters: int, per_rater: int | None, seed: int) -> Columns:
    return schedule_pairs(items, pilot=pilot, n_raters=n_raters, per_rater=per_rater, seed=seed).columns("schedule")
