"""The cell formulas of rankings. Each gives a table with its header, and runs no outer cross-validation."""

from typing import Any

from xlbridge.analyses.rank import analysis
from xlbridge.core.arrays import Columns
from xlbridge.formats.ranges import Range


def bt_rank(comparisons: Range, **options: Any) -> Columns:
    return analysis.rank_items(comparisons, **options).columns("ranking")


def bt_coefficients(comparisons: Range, **options: Any) -> Columns:
    return analysis.rank_items(comparisons, **options).columns("coefficients")
