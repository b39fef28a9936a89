"""The share of the students who master each component, held to what their marks show."""

import numpy as np

from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.analyses.prereq.maths.markov import LEARNED
from xlbridge.core.arrays import Array

MASTERY_MARK = 0.7
_MOSTLY_WHOLE = 0.25  # the most partial credit, as a share of the answers, with which marks count as right or wrong


def mastering(answers: Answers, estimate: Array) -> Array:
    """The model's `estimate`, kept between the share with full marks and the share with half.

    Partial credit shows no guesses or slips to allow for, so there it is the share who reach `MASTERY_MARK`.
    """
    students = (~np.isnan(answers.means)).sum(axis=0)
    passing, reaching, perfect = ((answers.means >= mark).sum(axis=0) / students for mark in (LEARNED, MASTERY_MARK, 1))
    return np.where(has_partial_credit(answers), reaching, estimate.clip(perfect, passing))


def has_partial_credit(answers: Answers) -> Array:
    is_partial = (answers.score > 0) & (answers.score < 1)
    partial = np.bincount(answers.item, is_partial, len(answers.needs)) @ answers.needs
    given = np.bincount(answers.item, minlength=len(answers.needs)) @ answers.needs
    has_it: Array = partial > _MOSTLY_WHOLE * given
    return has_it
