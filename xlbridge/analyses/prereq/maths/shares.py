"""The share of the students who master each component, held to what their marks show."""

import numpy as np

from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.analyses.prereq.maths.markov import LEARNED
from xlbridge.analyses.prereq.maths.tiered import ENOUGH_ITEMS
from xlbridge.core.arrays import Array

MASTERY_MARK = 0.7


def is_modelled(answers: Answers) -> Array:
    """The components in which guesses and slips can be told from mastery: enough items, marked right or wrong."""
    partial = np.bincount(answers.item, (answers.score > 0) & (answers.score < 1), len(answers.needs)) @ answers.needs
    given = np.bincount(answers.item, minlength=len(answers.needs)) @ answers.needs
    has_items = [round(answers.items_apart(at)) >= ENOUGH_ITEMS for at in range(len(given))]
    modelled: Array = has_items & (partial * 4 <= given)
    return modelled


def mastering(answers: Answers, estimate: Array) -> Array:
    """The model's `estimate`, but no more than score half. Where it has no grounds, those who reach `MASTERY_MARK`."""
    students = (~np.isnan(answers.means)).sum(axis=0)
    passing, reaching = ((answers.means >= mark).sum(axis=0) / students for mark in (LEARNED, MASTERY_MARK))
    return np.where(is_modelled(answers), np.minimum(estimate, passing), reaching)
