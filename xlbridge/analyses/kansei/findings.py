"""A study in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from xlbridge.analyses.classes.maths.exact import HIGH, LOW, UNDECIDED
from xlbridge.analyses.kansei.study import Adjective
from xlbridge.analyses.rules import findings
from xlbridge.analyses.rules.findings import Advice
from xlbridge.analyses.rules.maths.quantification import Quantification
from xlbridge.core.text import counted, listed, one_line, quoted

if TYPE_CHECKING:
    from xlbridge.analyses.kansei.result import KanseiResult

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


def advice(adjective: Adjective, end: int) -> list[Advice]:
    return [each for place in adjective.place_of(end) for each in findings.advice(adjective.outcome, place)]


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


def overall(result: "KanseiResult") -> str:
    return f"{result.shortfall} {_headline(result.adjectives)}".lstrip()


def _headline(adjectives: Sequence[Adjective]) -> str:
    if len(adjectives) == 1:
        return of_adjective(adjectives[0], adjectives)
    advised = sorted(filter(has_advice, adjectives), key=lambda each: -max(each.outcome.induction.strength))
    if not advised:
        return _no_advice(adjectives, adjectives)
    sentences = [_advice(adjective, brief=True) for adjective in advised[:_MOST_ADVISED]]
    return f"{' '.join(sentences)} Rules beat chance for {len(advised):,} of the {len(adjectives):,} adjectives."


def of_adjective(adjective: Adjective, study: Sequence[Adjective]) -> str:
    return _advice(adjective, brief=False) if has_advice(adjective) else _no_advice([adjective], study)


def _advice(adjective: Adjective, brief: bool) -> str:
    poles, scale = adjective.verdict.panel.poles, adjective.verdict.rule.scale
    on = f" on {one_line(adjective.name)}" * bool(adjective.name)
    aim = f"look {one_line(poles[1])}" if poles else f"move towards {scale.high}{on}"

    def worded(end: int) -> list[str]:
        kind = f"{one_line(poles[end == HIGH])} samples" if poles else f"samples {adjective.meanings[end]}"
        found = advice(adjective, end)
        return [one_line(each.rule, 200) for each in found[:1]] if brief else [each.worded(kind) for each in found]

    return findings.use_and_avoid(aim, worded(HIGH), worded(LOW))


def _no_advice(adjectives: Sequence[Adjective], study: Sequence[Adjective]) -> str:
    outcomes = [adjective.outcome for adjective in adjectives]
    if not any(outcome.induction.can_decide for outcome in outcomes):
        opening = "No rule beats chance: the samples do not fall into different classes, so there are no rules."
    elif any(outcome.beats_chance(each).any() for outcome in outcomes for each in outcome.ruled):
        opening = "No rule beats chance at either end of the scale; only rules for the neutral class do."
    else:
        opening = findings.nothing_to_advise(outcomes)
    level = _EFFECT_LEVEL / sum(len(each.attributes) for each in study)
    if not (effects := [(effect, each) for each in adjectives if (effect := clearest_effect(each, level))]):
        return opening
    effect, adjective = min(effects, key=lambda pair: pair[0].p_value)
    on = f" on {one_line(adjective.name)}" * (len(adjectives) > 1)
    return (
        f"{opening} But the mean rating{on} does depend on {one_line(effect.attribute)}: other things equal, "
        f"{one_line(effect.best)} rates {effect.range:.2f} points above {one_line(effect.worst)}."
    )


def own_notes(adjective: Adjective) -> list[str]:
    """Notes on one adjective."""
    induction, verdict = adjective.outcome.induction, adjective.verdict
    notes = findings.notes(induction)
    if undecided := [quoted(verdict.panel.samples[at]) for at in np.flatnonzero(verdict.classes == UNDECIDED)]:
        notes.append(f"Undecided, and so left out of the rules: {listed(undecided)}.")
    if not induction.can_decide:
        notes.append(
            f"There are no rules, since the samples are in {counted(len(adjective.classes), 'class', 'classes')}."
        )
    return notes + _on_the_fit(adjective)


def of_fit(fit: Quantification, samples: int) -> str:
    opening = f"The mean ratings of {counted(samples, 'sample')} average {fit.constant:.2f}."
    if not np.isfinite(fit.r_squared):
        return f"{opening} They are all the same."
    adjusted = f" ({fit.adjusted_r_squared:.2f} adjusted)" if np.isfinite(fit.adjusted_r_squared) else ""
    return f"{opening} The attributes explain {fit.r_squared:.0%} of how they vary: R² = {fit.r_squared:.2f}{adjusted}."


def _on_the_fit(adjective: Adjective) -> list[str]:
    if (fit := adjective.fit) is None:
        return ["Quantification I needs at least two rated samples."]
    notes = []
    if confounded := [quoted(adjective.attributes[at].name) for at in np.flatnonzero(fit.confounded)]:
        notes.append(
            f"The attributes {listed(confounded, 30)} are confounded: these samples cannot tell their effects apart, "
            "so Quantification I gives them no scores. Leave one out, or add samples."
        )
    if not fit.freedom:
        notes.append("Quantification I has as many unknowns as samples, so it would fit any ratings perfectly.")
    return notes


def notes(adjectives: Sequence[Adjective]) -> list[str]:
    """Each note once, with the adjectives that it is about unless it is about all."""
    about: dict[str, list[str]] = {}
    for adjective in adjectives:
        for note in own_notes(adjective):
            about.setdefault(note, []).append(quoted(adjective.name))
    return [
        note if len(names) == len(adjectives) else f"For {listed(names, 12)}: {note}" for note, names in about.items()
    ]
