"""The rival to every prerequisite: one smooth ability that explains all answers (the two-parameter logistic model).

A model in which components are either mastered or not can mimic such an ability only by a chain of gates. So where
the rival fits better, gates are no evidence of prerequisites.
"""

import numpy as np
from scipy import sparse

from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.analyses.prereq.maths.curves import ABILITY, BASIS, USUAL, readiness

_MOST_STEPS = 50


def fits_better(answers: Answers, log_likelihood: float) -> bool:
    """Whether ability alone reaches this log-likelihood of a `Mastery` model."""
    shape = answers.students, len(answers.needs)
    right, given = (
        sparse.csr_array((values, (answers.student, answers.item)), shape)
        for values in (answers.score, np.ones(len(answers.score)))
    )
    curves, before = np.tile(USUAL, (shape[1], 1)), -np.inf
    for done in range(_MOST_STEPS):
        chance = readiness(curves).astype(float)
        joint = right @ np.log(chance / (1 - chance)) + given @ np.log(1 - chance) - ABILITY**2 / 2
        totals = np.logaddexp.reduce(joint, axis=1, keepdims=True)
        reached = totals.sum()
        # The steps only shrink, so the outcome is known long before the fit ends.
        if reached > log_likelihood or (reached - before) * (_MOST_STEPS - done) < log_likelihood - reached:
            break
        ability, before = np.exp(joint - totals), reached
        hits, tries = right.T @ ability, given.T @ ability
        for _ in range(2):
            chance = readiness(curves)
            gradient = (hits - tries * chance) @ BASIS.T - (curves - USUAL) / 4
            information = (tries * chance * (1 - chance))[:, None] * BASIS @ BASIS.T + np.eye(2) / 4
            curves = curves + np.linalg.solve(information, gradient[..., None])[..., 0].clip(-1, 1)
    return bool(reached > log_likelihood)
