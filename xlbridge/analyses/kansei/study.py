"""Each adjective's classes joined to the design: its decision table, its rules and its Quantification I."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlbridge.analyses.classes.public import HIGH, LOW, NEUTRAL, UNDECIDED, Verdict
from xlbridge.analyses.kansei import tastes
from xlbridge.analyses.kansei.effects import Effect, effects_of
from xlbridge.analyses.kansei.input import NO_ROW, Design
from xlbridge.analyses.kansei.maths.contrasts import Raters
from xlbridge.analyses.rules.public import (
    DecisionTable,
    Induction,
    Quantification,
    RulesChoices,
    RulesOutcome,
    left_out_r_squared,
    quantify,
    tested,
    untested,
)
from xlbridge.analyses.shared.attributes import Attribute
from xlbridge.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Adjective:
    """`classes` has the decision class (1, 2 or 3) of each class of the outcome.

    `rated` are the panel's samples that have ratings and a design, the undecided too, and `attributes` are theirs.
    `adjectives` is how many the study has.
    """

    verdict: Verdict
    classes: Array
    outcome: RulesOutcome
    attributes: list[Attribute]
    rated: Array
    adjectives: int

    @property
    def means(self) -> Array:
        return np.asarray(self.verdict.means[self.rated])

    @property
    def name(self) -> str:
        return self.verdict.panel.adjective

    @cached_property
    def meanings(self) -> dict[int, str]:
        """What each class means in the tables, which are for programs and so always in English."""
        ends = self.verdict.ends
        return {LOW: f"towards {ends[LOW]}", NEUTRAL: "neutral", HIGH: f"towards {ends[HIGH]}"}

    def place_of(self, decision_class: int) -> list[int]:
        """The outcome's class for a decision class, if any sample is in it."""
        return list(np.flatnonzero(self.classes == decision_class).tolist())

    @cached_property
    def fit(self) -> Quantification | None:
        if len(self.means) < 2:
            return None
        return quantify(self._codes, self.means)

    @cached_property
    def cv_r_squared(self) -> float:
        return left_out_r_squared(self._codes, self.means, self.fit) if self.fit else np.nan

    @cached_property
    def effects(self) -> list[Effect]:
        """The surest comes first."""
        return effects_of(self.attributes, self.means, self.fit, self._raters, self.adjectives) if self.fit else []

    @property
    def clear_effects(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.is_clear]

    def with_test(self, outcome: RulesOutcome) -> "Adjective":
        """With the p values of the shuffles, raised where a rule may be only these raters' taste."""
        if outcome.has_real_rule:
            ends = self.place_of(HIGH) + self.place_of(LOW)
            places = np.flatnonzero(self.verdict.classes[self.rated] > UNDECIDED)
            tests = self.adjectives * len(self.attributes)
            outcome = tastes.allowed_for(outcome, ends, places, self.means, self._raters, tests)
        return replace(self, outcome=outcome)

    @property
    def _codes(self) -> Array:
        return np.array([attribute.codes for attribute in self.attributes])

    @cached_property
    def _raters(self) -> Raters:
        assert self.fit
        sampled = self.verdict.sampled.keep(np.cumsum(self.verdict.is_rated)[self.rated] - 1)
        return Raters(sampled.influence, self.fit.basis, sampled.freedom)


def study(verdicts: Sequence[Verdict], design: Design, choices: RulesChoices) -> list[Adjective]:
    adjectives = [_joined(verdict, design, choices) for verdict in verdicts]
    outcomes = tested([adjective.outcome for adjective in adjectives])
    return [adjective.with_test(outcome) for adjective, outcome in zip(adjectives, outcomes, strict=True)]


def _joined(verdict: Verdict, design: Design, choices: RulesChoices) -> Adjective:
    samples, groups = verdict.panel.samples, verdict.panel.groups
    places = design.places_of(samples)
    rated = np.flatnonzero((places != NO_ROW) & ~np.isnan(verdict.means))
    decided = rated[verdict.classes[rated] > UNDECIDED]
    classes, codes = np.unique(verdict.classes[decided], return_inverse=True)
    table = DecisionTable(
        [samples[at] for at in decided.tolist()],
        [attribute.keep(places[decided]) for attribute in design.attributes],
        Attribute(verdict.panel.adjective, list(map(str, classes)), codes),
        None if groups is None else groups[decided],
    )
    order = [at for each in (HIGH, LOW, NEUTRAL) for at in np.flatnonzero(classes == each).tolist()]
    attributes = [attribute.keep(places[rated]) for attribute in design.attributes]
    return Adjective(verdict, classes, untested(Induction(table, choices), order), attributes, rated, choices.tables)
