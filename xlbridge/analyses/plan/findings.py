"""The study planner's result in words."""

from typing import TYPE_CHECKING

from xlbridge.analyses.plan.simulation import FULL, PLAIN
from xlbridge.core.text import counted

if TYPE_CHECKING:
    from xlbridge.analyses.plan.result import PlanResult

NOTES = (
    "These are simulated studies, with the paper's spread of abilities. Items more alike need more comparisons.",
    "The true ranking is that of the panel's own average rater. To speak for a wider public, prefer more raters with "
    "fewer comparisons each.",
)


def overall(result: "PlanResult") -> str:
    target, best, plain = result.settings["target"], result.cheapest_for(FULL), result.cheapest_for(PLAIN)
    aim = f"ranks {result.settings['n_items']:,} items with a correlation of {target:g} to the truth"
    means = result.means[:, FULL, 0]
    if best is None:
        top = int(means.argmax())
        return (
            f"No study that was tried {aim}. The best, {_described(result, top)}, reaches {means[top]:.3f}; "
            "raise --rater-share or --pair-share."
        )
    without = "reaches it in no study" if plain is None else f"needs {result.designs[plain].prod():,} in all"
    return (
        f"The smallest study that {aim} has {_described(result, best)}: the {result.models[FULL]} model averages "
        f"{means[best]:.3f} there. The plain model, which ignores features and tastes, {without}."
    )


def of_differences(result: "PlanResult") -> str:
    gains = result.means[:, FULL, 0] - result.means[:, PLAIN, 0]
    return (
        f"Against the plain model, the {result.models[FULL]} model changes the correlation with the true ability by "
        f"{gains.mean():+.2f} on average, from {gains.min():+.2f} to {gains.max():+.2f}."
    )


def _described(result: "PlanResult", design: int) -> str:
    raters, each = result.designs[design].tolist()
    return f"{counted(raters, 'rater')} with {counted(each, 'comparison')} each ({raters * each:,} in all)"
