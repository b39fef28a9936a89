"""The study planner's result in words."""

from xlbridge.analyses.plan.result import PlanResult
from xlbridge.analyses.plan.simulation import FULL, PLAIN
from xlbridge.analyses.plan.sizes import described
from xlbridge.core.messages import say, sentences


def overall(result: PlanResult) -> str:
    """A mean of a few simulated studies is itself unsure, so a design is called enough only if it clearly is."""
    items, target, means = result.settings["n_items"], result.settings["target"], result.means[:, FULL, 0]
    sure, best, possible = (result.cheapest_for(FULL, side) for side in (-1, 0, 1))
    if sure is None:
        top = int(means.argmax())
        if possible is None:
            return say(
                "No study that was tried ranks {items:,} items with a correlation of {target:g} to the truth. "
                "The best, {study}, reaches {mean:.3f}; raise {--rater-share} or {--pair-share}.",
                items=items,
                target=target,
                study=_described(result, top),
                mean=means[top],
            )
        return say(
            "No study that was tried is sure to rank {items:,} items with a correlation of {target:g} to the truth. "
            "The best, {study}, averages {mean:.3f}, but the simulated studies are too few to tell; raise {--repeats}.",
            items=items,
            target=target,
            study=_described(result, top),
            mean=means[top],
        )
    said = [
        say(
            "The smallest study that clearly ranks {items:,} items with a correlation of {target:g} to the truth has "
            "{study}: the {model} model averages {mean:.3f} there.",
            items=items,
            target=target,
            study=_described(result, sure),
            model=result.models[FULL],
            mean=means[sure],
        )
    ]
    if best is not None and best != sure:
        said.append(
            say("A study of {study} may do too, with {mean:.3f}.", study=_described(result, best), mean=means[best])
        )
    return sentences([*said, _of_the_plain_model(result)] if result.settings["covariates"] else said)


def _of_the_plain_model(result: PlanResult) -> str:
    sure, possible = (result.cheapest_for(PLAIN, side) for side in (-1, 1))
    if possible is None:
        return say("The plain model, which ignores features and tastes, reaches it in no study.")
    if sure is None:
        return say("The plain model, which ignores features and tastes, is not sure to reach it in any study.")
    return say(
        "The plain model, which ignores features and tastes, clearly reaches it with {n:,} in all.",
        n=result.designs[sure].prod(),
    )


def notes(result: PlanResult) -> list[str]:
    found = [
        *result.input_notes,
        say("These are simulated studies, with abilities that lie well apart. Items more alike need more comparisons."),
    ]
    if result.settings["covariates"]:
        found.append(
            say(
                "The true ranking is that of the panel's own average rater. To speak for a wider public, prefer more "
                "raters with fewer comparisons each."
            )
        )
    else:
        found.append(say("To show that the best item is clearly ahead, plan for power, with {--difference}."))
    return found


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
    return described(*result.designs[design].tolist())
