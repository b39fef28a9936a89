"""A study in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.classes.public import HIGH, LOW, UNDECIDED, keyed, scale_key
from xlbridge.analyses.kansei.result import KanseiResult
from xlbridge.analyses.kansei.study import Adjective
from xlbridge.analyses.rules import public as rules
from xlbridge.core.messages import say, say_counted, sentences
from xlbridge.core.text import listed, one_line, quoted

_MOST_ADVISED = 3
# Stricter than the rules' level, as the two together must keep a study of pure noise from getting any advice.
_EFFECT_LEVEL = 0.01


@dataclass(frozen=True)
class Effect:
    """The attribute that moves the mean rating most surely, with its best and worst value."""

    attribute: str
    best: str
    worst: str
    range: float
    p_value: float

    @property
    def worded(self) -> str:
        return f"{self.attribute}: {self.worst} → {self.best}"


def advice(adjective: Adjective, end: int) -> list[rules.Advice]:
    return [each for place in adjective.place_of(end) for each in rules.advice(adjective.outcome, place)]


def has_advice(adjective: Adjective) -> bool:
    return bool(advice(adjective, HIGH) or advice(adjective, LOW))


def clearest_effect(adjective: Adjective, level: float) -> Effect | None:
    """None if no attribute's F test passes at this level."""
    fit = adjective.fit
    if fit is None or not (fit.p_values <= level).any():
        return None
    at = int(np.lexsort((-fit.ranges, fit.p_values))[0])
    attribute, scores = adjective.attributes[at], fit.scores[at]
    best, worst = attribute.values[scores.argmax()], attribute.values[scores.argmin()]
    return Effect(attribute.name, best, worst, float(fit.ranges[at]), float(fit.p_values[at]))


def overall(result: KanseiResult) -> str:
    return sentences([rules.shortfall(result.outcomes), _headline(result.adjectives)])


def _headline(adjectives: Sequence[Adjective]) -> str:
    if len(adjectives) == 1:
        return of_adjective(adjectives[0], adjectives)
    advised = sorted(filter(has_advice, adjectives), key=lambda each: -max(each.outcome.induction.strength))
    if not advised:
        return _no_advice(adjectives, adjectives)
    tally = say("Rules beat chance for {n:,} of the {total:,} adjectives.", n=len(advised), total=len(adjectives))
    return sentences([*map(_brief_advice, advised[:_MOST_ADVISED]), tally])


def of_adjective(adjective: Adjective, study: Sequence[Adjective]) -> str:
    return _full_advice(adjective) if has_advice(adjective) else _no_advice([adjective], study)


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


def _no_advice(adjectives: Sequence[Adjective], study: Sequence[Adjective]) -> str:
    outcomes = [adjective.outcome for adjective in adjectives]
    opening: str
    if not any(outcome.induction.can_decide for outcome in outcomes):
        opening = say("No rule beats chance: the samples do not fall into different classes, so there are no rules.")
    elif any(outcome.beats_chance(each).any() for outcome in outcomes for each in outcome.ruled):
        opening = say("No rule beats chance at either end of the scale; only rules for the neutral class do.")
    else:
        opening = rules.nothing_to_advise(outcomes)
    level = _EFFECT_LEVEL / sum(len(each.attributes) for each in study)
    if not (effects := [(effect, each) for each in adjectives if (effect := clearest_effect(each, level))]):
        return opening
    effect, adjective = min(effects, key=lambda pair: pair[0].p_value)
    gap = say(
        "{best} rates {points:.2f} points above {worst}",
        best=one_line(effect.best),
        points=effect.range,
        worst=one_line(effect.worst),
    )
    difference, attribute = keyed(gap, scale_key(adjective.verdict)), one_line(effect.attribute)
    if len(adjectives) > 1:
        depends = say(
            "But the mean rating on {adjective} does depend on {attribute}: other things equal, {difference}.",
            adjective=one_line(adjective.name),
            attribute=attribute,
            difference=difference,
        )
    else:
        depends = say(
            "But the mean rating does depend on {attribute}: other things equal, {difference}.",
            attribute=attribute,
            difference=difference,
        )
    return sentences([opening, depends])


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


def of_fit(fit: rules.Quantification, samples: int) -> str:
    opening = say_counted(
        "The mean ratings of {n:,} sample average {mean:.2f}.",
        "The mean ratings of {n:,} samples average {mean:.2f}.",
        samples,
        mean=fit.constant,
    )
    if not np.isfinite(fit.r_squared):
        explained = say("They are all the same.")
    elif np.isfinite(fit.adjusted_r_squared):
        explained = say(
            "The attributes explain {share:.0%} of how they vary: R² = {share:.2f} ({adjusted:.2f} adjusted).",
            share=fit.r_squared,
            adjusted=fit.adjusted_r_squared,
        )
    else:
        explained = say("The attributes explain {share:.0%} of how they vary: R² = {share:.2f}.", share=fit.r_squared)
    return sentences([opening, explained])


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
