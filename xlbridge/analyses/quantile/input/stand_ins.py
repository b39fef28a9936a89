"""Predictors that only tell a few groups apart, as height does among six people who each have many rows."""

import numpy as np

from xlbridge.analyses.quantile.maths.predictors import Predictors
from xlbridge.core.arrays import Array

_LEVELS = range(3, 30)
_ROWS_A_LEVEL = 2
_ROWS_TRIED_FIRST = 200


def stand_ins(predictors: Predictors, clusters: Array | None) -> dict[int, int]:
    """Each variable that has one value for each level of a category, with that category.

    Its effect cannot be told from whatever else sets those levels apart. That holds only if some such variable is a
    number that tells most levels apart. Mere classes of the levels, such as the departments of jobs, keep their credit.
    """
    found: dict[int, int] = {}
    for category, levels in enumerate(predictors.levels):
        if levels not in _LEVELS or len(predictors) < _ROWS_A_LEVEL * levels:
            continue
        codes, members = predictors.values[category].astype(int), np.zeros(levels, int)
        members[codes] = np.arange(len(codes))
        if clusters is not None and _follows(clusters, codes, members):
            continue  # its levels are the clusters, and so each is one witness already
        traits = [
            at
            for at, values in enumerate(predictors.values)
            if at != category and predictors.levels[at] < levels and _follows(values, codes, members)
        ]
        numbers = [predictors.values[at, members] for at in traits if not predictors.levels[at]]
        if any(len(np.unique(own)) > max(levels / 2, 2) for own in numbers):
            found |= dict.fromkeys(traits, category)
    return {at: category for at, category in found.items() if at not in found.values()}


def _follows(values: Array, codes: Array, members: Array) -> bool:
    """Whether each row that has a value has that of its group. `members` has a row of each group."""
    if not _agree(values[:_ROWS_TRIED_FIRST], values[members[codes[:_ROWS_TRIED_FIRST]]]):
        return False
    is_known = ~np.isnan(values)
    of_group = np.full(len(members), np.nan)
    of_group[codes[is_known]] = values[is_known]
    return bool(is_known.sum() >= _ROWS_A_LEVEL * len(members)) and _agree(values, of_group[codes])


def _agree(values: Array, others: Array) -> bool:
    return not (np.abs(values - others) > 0).any()
