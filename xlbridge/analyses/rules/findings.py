"""Rules in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from xlbridge.analyses.rules.induction import Induction, RulesOutcome
from xlbridge.analyses.rules.maths.chance import FEWEST_SHUFFLES
from xlbridge.core.text import counted, listed, one_line

if TYPE_CHECKING:
    from xlbridge.analyses.rules.result import RulesResult


@dataclass(frozen=True)
class Advice:
    """A rule that beats chance, and how many of its class's `size` samples it covers."""

    rule: str
    support: int
    size: int

    def worded(self, kind: str) -> str:
        """`kind` names the class, as in 'cheap samples'."""
        share = "all" if self.support == self.size else f"{self.support:,} of the"
        return f"{one_line(self.rule, 200)} ({share} {self.size:,} {kind})"


def advice(outcome: RulesOutcome, each: int, most: int = 2) -> list[Advice]:
    """The widest rules of a class that beat chance. A further one must mostly cover other samples than the first."""
    if each not in outcome.ruled:
        return []
    induction, rules = outcome.induction, outcome.induction.rules.by_class[each]
    found: list[Advice] = []
    covered = 0
    for at in np.flatnonzero(outcome.beats_chance(each)).tolist():
        support, cover = int(rules.support[at]), rules.cover_sets[at]
        if len(found) < most and (cover & ~covered).bit_count() * 2 > support:
            found.append(Advice(induction.text(rules.conditions[at]), support, induction.class_sizes[each]))
            covered |= cover
    return found


def use_and_avoid(aim: str, use: Sequence[str], avoid: Sequence[str]) -> str:
    verbs = [f"{verb} {' or '.join(rules)}" for verb, rules in (("use", use), ("avoid", avoid)) if rules]
    return f"To {aim}, {' and '.join(verbs)}."


def overall(result: "RulesResult") -> str:
    return f"{result.shortfall} {_headline(result.outcome)}".lstrip()


def _headline(outcome: RulesOutcome) -> str:
    decision = outcome.induction.table.decision
    names = [f"{one_line(decision.name)} = {one_line(value)}" for value in decision.values]
    advised = [each for each in outcome.order if outcome.beats_chance(each).any()]
    if not advised:
        return nothing_to_advise([outcome])
    lead, *others = advised
    use = [each.worded("such samples") for each in advice(outcome, lead)]
    avoid = [advice(outcome, each)[0].worded(f"that are {one_line(decision.values[each])}") for each in others[:2]]
    return use_and_avoid(f"get {names[lead]}", use, avoid)


def nothing_to_advise(outcomes: Sequence[RulesOutcome]) -> str:
    choices = outcomes[0].induction.choices
    found = sum(len(rules.support) for outcome in outcomes for rules in outcome.induction.rules.by_class)
    rules = f"{counted(found, 'rule')} found"
    if not found:
        within = " within the limits that were set" * bool(choices.max_length or choices.min_coverage)
        return f"No rule beats chance, as there is none{within}."
    if not choices.shuffles:
        return f"The {rules} {'was' if found == 1 else 'were'} not tested against chance, so none is recommended."
    if choices.shuffles < FEWEST_SHUFFLES:
        return f"No rule beats chance: that takes at least {FEWEST_SHUFFLES} shuffles to show."
    return f"No rule beats chance: of the {rules}, none covers enough samples to rule out luck."


def shortfall(inductions: Sequence[Induction]) -> str:
    """What the budget left out, or '' if nothing."""
    lengths = [each.rules.complete_to for each in inductions if each.rules.complete_to is not None]
    sizes = [each.reducts.complete_to for each in inductions if each.reducts.complete_to is not None]
    parts = []
    if lengths:
        parts.append(f"rules of up to {counted(min(lengths), 'condition')} are complete, and longer ones are missing")
    if sizes:
        parts.append(f"reducts of more than {counted(min(sizes), 'attribute')} may be missing")
    return f"The search was cut short by its budget: {'; '.join(parts)}." if parts else ""


def notes(induction: Induction) -> list[str]:
    """Those on one table's outcome."""
    choices, samples, said = induction.choices, len(induction.table.samples), []
    if cut := shortfall([induction]):
        said.append(f"{cut} Use fewer attributes, or raise --min-coverage or --budget.")
    if not induction.can_decide:
        return said
    if contradicted := samples - induction.positive_region:
        said.append(f"{contradicted:,} of the {samples:,} samples have the same attributes as one in another class.")
    elif choices.beta:
        said.append("No samples contradict each other, so --rule-beta changes no rule.")
    if choices.shuffles and not (test := induction.by_chance).is_exact:
        said.append(
            f"The budget allowed shuffles for rules of up to {counted(test.length, 'condition')}. A bound stands in "
            "for longer ones, so the p values are on the high side."
        )
    return said


def of_reducts(inductions: Sequence[Induction]) -> str:
    induction = inductions[0]
    sizes = [len(each.reducts.sets[0]) for each in inductions if each.can_decide and each.reducts.sets]
    if not sizes:
        return "There are no reducts, since the samples do not fall into different classes."
    if len(inductions) > 1:
        needed = f"{min(sizes):,}" + f" to {max(sizes):,}" * (max(sizes) > min(sizes))
        return f"Telling an adjective's classes apart takes {needed} of the attributes."
    names, found = [attribute.name for attribute in induction.table.attributes], induction.reducts
    if not induction.positive_region:
        return "Every sample is contradicted by another, so no attribute helps to tell the classes apart."
    smallest, core = [names[at] for at in found.sets[0]], [names[at] for at in found.core]
    if len(core) == len(names):
        return "Every attribute is needed to tell the classes apart."
    enough = (
        f"{len(smallest):,} of the {len(names):,} attributes {'tells' if len(smallest) == 1 else 'tell'} the classes "
        f"apart as well as all do: {listed(smallest)}."
    )
    return f"{enough} " + (f"No such set can do without {listed(core)}." if core else "None is indispensable.")


def of_scores(outcome: RulesOutcome) -> str:
    induction = outcome.induction
    leaders = [
        f"{one_line(induction.condition_texts[at], 80)} for {one_line(induction.table.decision.values[each])}"
        for each in outcome.order
        for at in list(induction.value_scores[each])[:1]
    ]
    opening = f"The highest scores go to {listed(leaders)}." if leaders else "There are no rules to score."
    return f"{opening} Only rules are tested against chance, not scores."


def of_all_rules(outcomes: Sequence[RulesOutcome]) -> str:
    flags = [outcome.beats_chance(each) for outcome in outcomes for each in outcome.ruled]
    found, beating = sum(map(len, flags)), sum(int(each.sum()) for each in flags)
    tested = f", of which {beating:,} beat chance" if beating > 1 else f", of which {beating or 'none'} beats chance"
    ending = tested if outcomes[0].induction.choices.shuffles else ", not tested against chance"
    return f"There {'is' if found == 1 else 'are'} {counted(found, 'rule')} with no condition to spare{ending}."
