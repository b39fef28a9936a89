"""The cell formula of a study's design."""

from collections.abc import Sequence

from xlbridge.analyses.design.analysis import design_study
from xlbridge.core.arrays import Columns
from xlbridge.formats.ranges import Range


def design_samples(attributes: Range, samples: int | None, impossible: Sequence[str] | None, seed: int) -> Columns:
    return design_study(attributes, samples=samples, impossible=impossible, seed=seed).columns("samples")
