"""Known groups of students, such as classes and exam versions, within which the answers are compared."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import fdtrc

from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.core.arrays import Array, combinations

_CHANCE = 0.05
_MOST_STRATA = 4
_STUDENTS_PER_STRATUM = 150
_PRIOR_STUDENTS = 10


@dataclass(frozen=True, eq=False)
class Strata:
    """Each student's `group`, and their `stratum`, which pools similar groups so that each item can be fitted in it.

    `columns` are those of `Answers.groups` that matter. In `answers`, an item is another item in each stratum.
    """

    answers: Answers
    columns: list[int]
    group: Array
    stratum: Array


def of(answers: Answers) -> Strata:
    """Groups count only if their strong and weak components differ beyond chance. Ability allows for the rest."""
    everyone = np.zeros(answers.students, int)
    if answers.groups is None:
        return Strata(answers, [], everyone, everyone)
    profiles = answers.means - np.nanmean(answers.means, axis=0)
    profiles -= np.nanmean(profiles, axis=1, keepdims=True)
    columns = [at for at, group in enumerate(answers.groups.T) if p_value(profiles, group) < _CHANCE]
    if not columns:
        return Strata(answers, [], everyone, everyone)
    group = np.unique(combinations(list(answers.groups.T[columns])), return_inverse=True)[1]
    stratum = _pooled(profiles, group)[group]
    pairs, item = np.unique(answers.item * _MOST_STRATA + stratum[answers.student], return_inverse=True)
    return Strata(replace(answers, item=item, needs=answers.needs[pairs // _MOST_STRATA]), columns, group, stratum)


def p_value(values: Array, group: Array) -> float:
    """The least p-value of a one-way analysis of variance of each column, with Bonferroni's correction."""
    sums, counts = _totals(values, group)
    explained = (sums**2 / counts.clip(1)).sum(axis=0)
    between, within = explained - sums.sum(axis=0) ** 2 / counts.sum(axis=0), np.nansum(values**2, axis=0) - explained
    groups = (counts > 0).sum(axis=0)
    above, below = (groups - 1).clip(1), (counts.sum(axis=0) - groups).clip(1)
    ratio = (between / above).clip(0) / (within / below).clip(1e-12)
    return float(np.where(counts.sum(axis=0) > groups, fdtrc(above, below, ratio), 1).min() * values.shape[1])


def _totals(values: Array, group: Array) -> tuple[Array, Array]:
    """[group, column]: the sum of the values that are there, and their number."""
    sums, counts = np.zeros((2, group.max() + 1, values.shape[1]))
    np.add.at(sums, group, np.nan_to_num(values))
    np.add.at(counts, group, ~np.isnan(values))
    return sums, counts


def _pooled(profiles: Array, group: Array) -> Array:
    """Each group's stratum, by Ward's clustering of the groups' mean profiles."""
    from scipy.cluster.hierarchy import fcluster, ward

    sums, counts = _totals(profiles, group)
    most = min(max(len(group) // _STUDENTS_PER_STRATUM, 2), _MOST_STRATA)
    strata: Array = fcluster(ward(sums / (counts + _PRIOR_STUDENTS)), most, "maxclust") - 1
    return strata
