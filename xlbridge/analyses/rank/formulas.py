"""The cell formulas of rankings. Each gives a table with its header, and runs no outer cross-validation."""

from typing import Any

from xlbridge.analyses.rank import analysis
from xlbridge.core.arrays import Columns
from xlbridge.core.errors import InputError
from xlbridge.core.messages import say
from xlbridge.formats.ranges import Range


def bt_rank(comparisons: Range, **options: Any) -> Columns:
    return analysis.rank_items(comparisons, **options).columns("ranking")


def bt_coefficients(comparisons: Range, **options: Any) -> Columns:
    return analysis.rank_items(comparisons, **options).columns("coefficients")


def bt_pairs(comparisons: Range, **options: Any) -> Columns:
    return analysis.rank_items(comparisons, **options).columns("pairs")


def bt_raters(comparisons: Range, **options: Any) -> Columns:
    return analysis.rank_items(comparisons, **options).columns("raters")


def bt_segments(comparisons: Range, **options: Any) -> Columns:
    return analysis.rank_items(comparisons, **options).columns("segments")


def scheffe_anova(comparisons: Range, **options: Any) -> Columns:
    return _of_scheffe("anova", comparisons, options)


def scheffe_yardstick(comparisons: Range, **options: Any) -> Columns:
    return _of_scheffe("yardstick", comparisons, options)


def _of_scheffe(table: str, comparisons: Range, options: dict[str, Any]) -> Columns:
    result = analysis.rank_items(comparisons, **options)
    if not result.scheffe_analyses:
        raise InputError(
            say("Scheffé's analysis needs graded pairs, each of which was graded equally often"),
            say("use BT_RANK, which takes any design"),
        )
    return result.columns(table)
