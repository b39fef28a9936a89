"""Each adjective's classes joined to the design: its decision table, its rules and its Quantification I."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlbridge.analyses.classes.public import HIGH, LOW, NEUTRAL, UNDECIDED, Verdict
from xlbridge.analyses.kansei.input import NO_ROW, Design
from xlbridge.analyses.rules.public import (
    DecisionTable,
    Induction,
    Quantification,
    RulesChoices,
    RulesOutcome,
    quantify,
    tested,
    untested,
)
from xlbridge.analyses.shared.attributes import Attribute
from xlbridge.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Adjective:
    """`classes` has the decision class (1, 2 or 3) of each class of the outcome.

    `attributes` and `means` are those of all the rated samples that have a design, the undecided too.
    """

    verdict: Verdict
    classes: Array
    outcome: RulesOutcome
    attributes: list[Attribute]
    means: Array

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
        return quantify(np.array([attribute.codes for attribute in self.attributes]), self.means)


def study(verdicts: Sequence[Verdict], design: Design, choices: RulesChoices) -> list[Adjective]:
    adjectives = [_joined(verdict, design, choices) for verdict in verdicts]
    outcomes = tested([adjective.outcome for adjective in adjectives])
    return [replace(adjective, outcome=outcome) for adjective, outcome in zip(adjectives, outcomes, strict=True)]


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
    return Adjective(verdict, classes, untested(Induction(table, choices), order), attributes, verdict.means[rated])
