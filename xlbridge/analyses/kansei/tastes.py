"""A rule can beat shuffled classes and still be no more than the taste of these few raters."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.kansei.maths import contrasts
from xlbridge.analyses.rules.public import RulesOutcome
from xlbridge.core.arrays import Array

_CELLS_AT_A_TIME = 1_000_000


def allowed_for(
    outcome: RulesOutcome, ends: list[int], places: Array, means: Array, raters: contrasts.Raters, tests: int
) -> RulesOutcome:
    """Where raters dispute a rule, its adjusted p is at least that of its samples' lead over the rest among raters.

    `ends` are the outcome's classes at the ends of the scale, and `places` the places of its samples among `means`.
    """
    p_adjusted, step = [each.copy() for each in outcome.p_adjusted], max(_CELLS_AT_A_TIME // len(means), 1)
    for each in ends:
        rules, beating = outcome.induction.rules.by_class[each], np.flatnonzero(outcome.beats_chance(each))
        for start in range(0, len(beating), step):
            some = beating[start : start + step]
            weights = np.zeros((len(some), len(means)))
            weights[:, places[rules.samples]] = rules.matches(some)
            weights -= weights.mean(axis=1, keepdims=True)
            p_values = contrasts.p_of_shared_taste(weights, means, raters)
            p_adjusted[each][some] = np.clip(p_values * tests, p_adjusted[each][some], 1)
    return replace(outcome, p_adjusted=p_adjusted)
