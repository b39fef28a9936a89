"""The cell formula of prerequisites."""

from typing import Any

from xlbridge.analyses.prereq import analysis
from xlbridge.core.arrays import Columns
from xlbridge.formats.ranges import Range


def prerequisites(answers: Range, **options: Any) -> Columns:
    """A spreadsheet's process must start no others, so there is one job."""
    return analysis.prerequisites(answers, jobs=1, **options).columns("edges")
