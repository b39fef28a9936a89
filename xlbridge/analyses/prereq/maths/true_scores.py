"""The chance that a student would reach a mark in a component, on many more items like those answered.

That true score has a beta distribution around what the student's other components predict, and the answers update it.
Its spread, and how much one answer tells, come from the method of moments.
"""

import numpy as np
from scipy.special import betaincc

from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.core.arrays import Array

_USUAL_OWN = 0.25  # the spread of true scores around the prediction, as a share of the greatest possible
_PRIOR_STUDENTS = 5
_HIGHEST_MARK = 0.95  # nobody's true score is perfect


def reaching(answers: Answers, mark: float) -> Array:
    """[student, component], with NaN where the student answered none of its items."""
    scores, counts = answers.means, answers.totals(np.ones(len(answers.score)))
    is_given = counts > 0
    students = is_given.sum(axis=0).clip(1)

    def mean(values: Array) -> Array:
        found: Array = np.where(is_given, values, 0).sum(axis=0) / students
        return found

    centred = np.nan_to_num(scores - mean(scores))
    others = (centred.sum(axis=1, keepdims=True) - centred) / (is_given.sum(axis=1, keepdims=True) - 1).clip(1)
    others -= mean(others)
    slope = (mean(centred * others) / (mean(others**2) + 1e-12)).clip(0)
    expected = (mean(scores) + slope * others).clip(0.03, 0.97)
    unexplained = mean((scores - expected) ** 2) / mean(expected * (1 - expected)).clip(1e-9)
    unexplained *= students / (students - 2).clip(1)

    dispersion = _dispersion(answers, counts, unexplained)
    noise = dispersion * mean(1 / counts.clip(1))
    evidence = students * (1 - noise)
    own = (students * (unexplained - noise) + _PRIOR_STUDENTS * _USUAL_OWN * dispersion) / (evidence + _PRIOR_STUDENTS)
    own = np.where(noise > 0.99, _USUAL_OWN, own)  # single right or wrong answers do not show it
    own = (np.maximum(own, noise / 10) + 2 * unexplained / students).clip(1e-5, 0.9)
    before, weight = 1 / own - 1, counts / dispersion
    right, wrong = before * expected + weight * scores, before * (1 - expected) + weight * (1 - scores)
    chances: Array = betaincc(right, wrong, min(mark, _HIGHEST_MARK))
    return chances


def _dispersion(answers: Answers, counts: Array, unexplained: Array) -> Array:
    """The variance of one answer around the true score, as a share of a right or wrong answer's.

    Where each student has a single mark, half of what the other components leave unexplained is taken for noise.
    """
    size = len(answers.needs)
    item_means = np.bincount(answers.item, answers.score, size) / np.bincount(answers.item, minlength=size).clip(1)
    apart = answers.score - item_means[answers.item]
    within = (answers.totals(apart**2) - answers.totals(apart) ** 2 / counts.clip(1)) / (counts - 1).clip(1)
    most = np.where(counts > 1, answers.means * (1 - answers.means) + within / counts.clip(1), 0).sum(axis=0)
    measured = np.where(most > 0, within.sum(axis=0) / most.clip(1e-9), unexplained / 2)
    is_partial = answers.totals(answers.score * (1 - answers.score)).any(axis=0)
    return np.where(is_partial, measured.clip(1e-4, 1), 1)
