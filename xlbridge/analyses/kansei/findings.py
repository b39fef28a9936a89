"""A study in words."""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.classes.public import HIGH, LOW, UNDECIDED, keyed, scale_key
from xlbridge.analyses.kansei.effects import Effect
from xlbridge.analyses.kansei.result import KanseiResult
from xlbridge.analyses.kansei.study import Adjective
from xlbridge.analyses.rules import public as rules
from xlbridge.core.messages import say, say_counted, sentences
from xlbridge.core.text import listed, one_line, quoted, with_semicolons

_MOST_ADVISED = 3


def advice(adjective: Adjective, end: int) -> list[rules.Advice]:
    return [each for place in adjective.place_of(end) for each in rules.advice(adjective.outcome, place)]


def has_advice(adjective: Adjective) -> bool:
    return bool(advice(adjective, HIGH) or advice(adjective, LOW))


def overall(result: KanseiResult) -> str:
    return sentences([rules.shortfall(result.outcomes), _headline(result.adjectives)])


def _headline(adjectives: Sequence[Adjective]) -> str:
    if len(adjectives) == 1:
        return of_adjective(adjectives[0])
    advised = sorted(filter(has_advice, adjectives), key=lambda each: -max(each.outcome.induction.strength))
    moved = [each for each in adjectives if not has_advice(each) and each.clear_effects]
    moved.sort(key=lambda each: each.clear_effects[0].p_adjusted)
    said = [*map(_brief_advice, advised), *map(_brief_effect, moved)][:_MOST_ADVISED]
    if not advised:
        return sentences([*said, _no_rule(adjectives)])
    tally = say("Rules beat chance for {n:,} of the {total:,} adjectives.", n=len(advised), total=len(adjectives))
    return sentences([*said, tally])


def of_adjective(adjective: Adjective) -> str:
    if has_advice(adjective):
        return _full_advice(adjective)
    return sentences([_effects(adjective), _no_rule([adjective])])


def _brief_advice(adjective: Adjective) -> str:
    """The widest rule for each end."""
    use, avoid = ([one_line(each.rule, 200) for each in advice(adjective, end)[:1]] for end in (HIGH, LOW))
    return _aimed(adjective, keyed(rules.use_and_avoid(use, avoid), scale_key(adjective.verdict)))


def _full_advice(adjective: Adjective) -> str:
    """Each rule has its coverage in brackets, so the scale's key gets a sentence of its own."""
    verdict, scale = adjective.verdict, adjective.verdict.rule.scale

    def worded(each: rules.Advice, end: int) -> str:
        if verdict.panel.poles:
            return each.worded(say("{n:,} {pole} samples", n=each.size, pole=verdict.ends[end]))
        return each.worded(say("{n:,} samples towards {end}", n=each.size, end=verdict.ends[end]))

    use, avoid = ([worded(each, end) for each in advice(adjective, end)] for end in (HIGH, LOW))
    said = [_aimed(adjective, rules.use_and_avoid(use, avoid))]
    if key := scale_key(verdict):
        said.append(say("The ratings run from {low} to {high} ({key}).", low=scale.low, high=scale.high, key=key))
    return sentences(said)


def _aimed(adjective: Adjective, clause: str) -> str:
    end = adjective.verdict.ends[HIGH]
    if adjective.verdict.panel.poles:
        return say("To look {pole}, {advice}.", pole=end, advice=clause)
    if adjective.name:
        return say(
            "To move towards {end} on {adjective}, {advice}.",
            end=end,
            adjective=one_line(adjective.name),
            advice=clause,
        )
    return say("To move towards {end}, {advice}.", end=end, advice=clause)


def _no_rule(adjectives: Sequence[Adjective]) -> str:
    outcomes = [adjective.outcome for adjective in adjectives]
    if not any(outcome.induction.can_decide for outcome in outcomes):
        return say("No rule beats chance: the samples do not fall into different classes, so there are no rules.")
    if any(outcome.has_real_rule for outcome in outcomes):
        return say("No rule beats chance at either end of the scale; only rules for the neutral class do.")
    return rules.nothing_to_advise(outcomes)


def _effects(adjective: Adjective) -> str:
    """The clear effects, the largest first, or '' if there are none."""
    if not (effects := sorted(adjective.clear_effects, key=lambda effect: -effect.points)):
        return ""
    differences = with_semicolons([_difference(effect) for effect in effects[:_MOST_ADVISED]])
    return say(
        "The mean rating depends on {attributes}: other things equal, {difference}.",
        attributes=listed([one_line(effect.attribute) for effect in effects]),
        difference=keyed(differences, scale_key(adjective.verdict)),
    )


def _brief_effect(adjective: Adjective) -> str:
    effect = adjective.clear_effects[0]
    return say(
        "The mean rating on {adjective} depends on {attribute}: other things equal, {difference}.",
        adjective=one_line(adjective.name),
        attribute=one_line(effect.attribute),
        difference=keyed(_difference(effect), scale_key(adjective.verdict)),
    )


def _difference(effect: Effect) -> str:
    return say(
        "{best} rates {points:.2f} points above {worst}",
        best=one_line(effect.best),
        points=effect.points,
        worst=one_line(effect.worst),
    )


def own_notes(adjective: Adjective) -> list[str]:
    """Notes on one adjective."""
    verdict, said = adjective.verdict, rules.outcome_notes(adjective.outcome)
    if undecided := [quoted(verdict.panel.samples[at]) for at in np.flatnonzero(verdict.classes == UNDECIDED)]:
        said.append(say("Undecided, and so left out of the rules: {samples}.", samples=listed(undecided)))
    if not adjective.outcome.induction.can_decide:
        said.append(
            say_counted(
                "There are no rules, since the samples are in {n:,} class.",
                "There are no rules, since the samples are in {n:,} classes.",
                len(adjective.classes),
            )
        )
    return said + _on_the_fit(adjective)


def of_fit(adjective: Adjective, fit: rules.Quantification) -> str:
    opening = say_counted(
        "The mean ratings of {n:,} sample average {mean:.2f}.",
        "The mean ratings of {n:,} samples average {mean:.2f}.",
        len(adjective.means),
        mean=fit.constant,
    )
    if not np.isfinite(fit.r_squared):
        return sentences([opening, say("They are all the same.")])
    left_out = adjective.cv_r_squared
    if not adjective.clear_effects:
        verdict = say("No attribute has a clear effect on them.")
    elif left_out > 0:
        verdict = say("The attributes explain {share:.0%} of how left-out samples vary.", share=left_out)
    else:
        verdict = say("Taken together, the attributes predict a left-out sample no better than the average does.")
    figures = say(
        "R² is {left_out:.2f} on left-out samples, and {fitted:.2f} on those that were fitted.",
        left_out=left_out,
        fitted=fit.r_squared,
    )
    return sentences([opening, verdict, figures])


def _on_the_fit(adjective: Adjective) -> list[str]:
    if (fit := adjective.fit) is None:
        return [say("Quantification I needs at least two rated samples.")]
    said: list[str] = []
    if confounded := [quoted(adjective.attributes[at].name) for at in np.flatnonzero(fit.confounded)]:
        said.append(
            say(
                "The attributes {attributes} are confounded: these samples cannot tell their effects apart, "
                "so Quantification I gives them no scores. Leave one out, or add samples.",
                attributes=listed(confounded, 30),
            )
        )
    if not fit.freedom:
        said.append(say("Quantification I has as many unknowns as samples, so it would fit any ratings perfectly."))
    elif not adjective.effects and not confounded and np.isfinite(fit.r_squared):
        said.append(say("There are too few different designs to test any attribute's effect. Add other designs."))
    return said


def notes(result: KanseiResult) -> list[str]:
    said = [*result.design.mismatches, *_on_adjectives(result.adjectives), *result.classed.notes, *result.input_notes]
    return list(dict.fromkeys(said))


def _on_adjectives(adjectives: Sequence[Adjective]) -> list[str]:
    """Each note once, with the adjectives that it is about unless it is about all."""
    about: dict[str, list[str]] = {}
    for adjective in adjectives:
        for note in own_notes(adjective):
            about.setdefault(note, []).append(quoted(adjective.name))
    return [
        note
        if len(names) == len(adjectives)
        else say("For {adjectives}: {note}", adjectives=listed(names, 12), note=note)
        for note, names in about.items()
    ]
