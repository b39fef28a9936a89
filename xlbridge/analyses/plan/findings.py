"""The study planner's result in words."""

from xlbridge.analyses.plan.result import PlanResult
from xlbridge.analyses.plan.simulation import FULL, PLAIN
from xlbridge.core.messages import say, say_counted, sentences


def overall(result: PlanResult) -> str:
    items, target = result.settings["n_items"], result.settings["target"]
    best, plain, means = result.cheapest_for(FULL), result.cheapest_for(PLAIN), result.means[:, FULL, 0]
    if best is None:
        top = int(means.argmax())
        return say(
            "No study that was tried ranks {items:,} items with a correlation of {target:g} to the truth. "
            "The best, {study}, reaches {mean:.3f}; raise {--rater-share} or {--pair-share}.",
            items=items,
            target=target,
            study=_described(result, top),
            mean=means[top],
        )
    smallest = say(
        "The smallest study that ranks {items:,} items with a correlation of {target:g} to the truth has {study}: "
        "the {model} model averages {mean:.3f} there.",
        items=items,
        target=target,
        study=_described(result, best),
        model=result.models[FULL],
        mean=means[best],
    )
    if plain is None:
        without = say("The plain model, which ignores features and tastes, reaches it in no study.")
    else:
        without = say(
            "The plain model, which ignores features and tastes, needs {n:,} in all.", n=result.designs[plain].prod()
        )
    return sentences([smallest, without])


def notes(result: PlanResult) -> list[str]:
    return [
        *result.input_notes,
        say(
            "These are simulated studies, with the paper's spread of abilities. Items more alike need more comparisons."
        ),
        say(
            "The true ranking is that of the panel's own average rater. To speak for a wider public, prefer more "
            "raters with fewer comparisons each."
        ),
    ]


def of_differences(result: PlanResult) -> str:
    gains = result.means[:, FULL, 0] - result.means[:, PLAIN, 0]
    return say(
        "Against the plain model, the {model} model changes the correlation with the true ability by "
        "{mean:+.2f} on average, from {least:+.2f} to {most:+.2f}.",
        model=result.models[FULL],
        mean=gains.mean(),
        least=gains.min(),
        most=gains.max(),
    )


def _described(result: PlanResult, design: int) -> str:
    raters, each = result.designs[design].tolist()
    return say(
        "{raters} with {comparisons} each ({total:,} in all)",
        raters=say_counted("{n:,} rater", "{n:,} raters", raters),
        comparisons=say_counted("{n:,} comparison", "{n:,} comparisons", each),
        total=raters * each,
    )
