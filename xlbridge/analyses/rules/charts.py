"""The chart of design rules: the values that score highest for and against a class."""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.rules.induction import RulesOutcome
from xlbridge.core.arrays import text_column
from xlbridge.core.messages import say
from xlbridge.core.text import shortened
from xlbridge.report import palette
from xlbridge.report.model import Block, Chart, Field, Series, Text

_BARS_A_SIDE = 6
_FEWEST_CHARTED = 3  # in a smaller class, any rule at all has a high coverage
_UNSIGNED = "0.00;0.00"  # the left side is below zero only so that its bars point left


def score_chart(
    outcome: RulesOutcome, towards: Sequence[int], away: Sequence[int], names: tuple[str, str]
) -> list[Block]:
    """Bars to the right for the classes `towards`, and to the left for those `away`."""
    induction = outcome.induction
    sides = np.zeros((2, len(induction.table.conditions)))
    large = {each for each in outcome.ruled if induction.class_sizes[each] >= _FEWEST_CHARTED}
    for side, classes in zip(sides, (towards, away), strict=True):
        for each in large.intersection(classes):
            for at, own in induction.value_scores[each].items():
                side[at] = max(side[at], own.score)
    leading = np.array(sorted(set(np.argsort(-sides, axis=1, kind="stable")[:, :_BARS_A_SIDE].flat)), np.intp)
    leading = leading[sides[:, leading].any(axis=0)]
    if not len(leading):
        return []
    shown = leading[np.argsort(sides[1, leading] - sides[0, leading], kind="stable")]
    values = Field(say("Value"), text_column([shortened(induction.condition_texts[at], 50) for at in shown]))
    right = Field(shortened(names[0], 40), sides[0, shown], _UNSIGNED, say("Score"))
    left = Field(shortened(names[1], 40), 0 - sides[1, shown], _UNSIGNED, say("Score"))
    series = [Series(left, palette.LOW), Series(right, palette.HIGH)]
    chart = Chart(
        "bars",
        say("The values with the highest scores"),
        values,
        series,
        say("Value"),
        say("Score"),
        "0.0;0.0",
        (-1, 1),
        0.2,
    )
    aside = Text(say("The chart leaves out classes of fewer than {n} samples.", n=_FEWEST_CHARTED), "aside")
    return [chart] if large >= {*towards, *away} else [chart, aside]
