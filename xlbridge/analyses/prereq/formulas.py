"""The cell formula of prerequisites."""

from typing import Any

from xlbridge.analyses.prereq import analysis
from xlbridge.core.arrays import Columns
from xlbridge.formats.ranges import Range


def prerequisites(answers: Range, **options: Any) -> Columns:
    return analysis.prerequisites(answers, **options).columns("edges")
