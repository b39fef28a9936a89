"""Before any sample is rated: how many samples must a rule cover to pass the test against chance?"""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.rules.induction import Induction, RulesChoices
from xlbridge.analyses.rules.input.decision_table import DecisionTable
from xlbridge.analyses.rules.maths import chance
from xlbridge.analyses.shared.attributes import Attribute
from xlbridge.core.arrays import first

_SHUFFLES = 3999  # more than a study has, so that the answer depends little on the seed
_SAFE_LEVEL = 0.75 * chance.LEVEL  # a rule that is right at the level would pass with one seed, and fail with the next


def narrowest_rules(attributes: list[Attribute], sizes: Sequence[int], tables: Sequence[int]) -> list[int | None]:
    """The least support with which a rule of the first class beats chance, where the classes have these `sizes`.

    There is an answer for each number of `tables` that are tested together. It is None if the whole class is too few.
    """
    classes = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    decision = Attribute("", [str(each) for each in range(len(sizes))], classes)
    table = DecisionTable([str(each) for each in range(len(classes))], attributes, decision)
    test = Induction(table, RulesChoices(shuffles=_SHUFFLES)).by_chance
    supports = [np.arange(1, size + 1) for size in sizes]
    places = [first(chance.adjusted([(test, supports)] * count)[0][0] <= _SAFE_LEVEL) for count in tables]
    return [None if place is None else place + 1 for place in places]
