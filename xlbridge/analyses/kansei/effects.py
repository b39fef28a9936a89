"""The attributes that clearly move an adjective's mean rating."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.kansei.maths import contrasts
from xlbridge.analyses.rules.public import Quantification, are_a_selection
from xlbridge.analyses.shared.attributes import Attribute
from xlbridge.core.arrays import Array, combinations

# Stricter than the rules' level, as the two together must keep a study of pure noise from getting any advice.
LEVEL = 0.02


@dataclass(frozen=True)
class Effect:
    """Other things equal, an attribute's value `best` rates so many `points` above `worst`.

    `p_adjusted` allows for every value of every attribute on every adjective.
    """

    attribute: str
    best: str
    worst: str
    points: float
    p_adjusted: float

    @property
    def is_clear(self) -> bool:
        return self.p_adjusted <= LEVEL


def effects_of(
    attributes: Sequence[Attribute], means: Array, fit: Quantification, raters: contrasts.Raters, adjectives: int
) -> list[Effect]:
    """The effect of each attribute that can be tested, the surest first. Each category score is tested against 0."""
    values = [len(attribute.values) for attribute in attributes]
    designs = combinations([attribute.codes for attribute in attributes])
    is_selection = are_a_selection(int(designs.max()) + 1, values)
    errors = contrasts.errors_of(fit.residuals, fit.leverages, designs if is_selection else None)
    found = []
    for at, inverse in enumerate(np.split(fit.inverse, np.cumsum(np.subtract(values, 1))[:-1])):
        if fit.confounded[at] or values[at] < 2:
            continue
        weights = np.vstack([np.zeros(len(means)), inverse @ fit.basis.T])
        weights -= np.bincount(attributes[at].codes) @ weights / len(means)
        tests = adjectives * len(values) * (values[at] if values[at] > 2 else 1)  # two values make one test
        p_values = contrasts.p_values(weights, attributes[at].codes, means, errors, raters)
        if not np.isnan(p_values).all():
            found.append(_effect(attributes[at], fit.scores[at], np.minimum(p_values * tests, 1)))
    return sorted(found, key=lambda effect: (effect.p_adjusted, -effect.points))


def _effect(attribute: Attribute, scores: Array, p_values: Array) -> Effect:
    """Each end is the furthest of the clear values on its side, or else of all that could be tested."""

    def furthest(towards: Array) -> int:
        is_clear = (p_values <= LEVEL) & (towards > 0)
        is_tested = ~np.isnan(p_values) & (towards > 0)
        return int(np.lexsort((towards, is_tested, is_clear))[-1])

    best, worst = furthest(scores), furthest(-scores)
    points = float(scores[best] - scores[worst])
    return Effect(attribute.name, attribute.values[best], attribute.values[worst], points, float(np.nanmin(p_values)))
