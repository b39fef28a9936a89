"""The result of design rules, as tables."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from xlbridge.analyses.rules.induction import RulesOutcome
from xlbridge.core.arrays import Columns, text_column
from xlbridge.core.results import Result, table
from xlbridge.tables.reading import Reading

RULE_TABLES = (
    "best_rules",
    "rules",
    "scores",
    "pairs",
    "reducts",
    "core",
    "approximations",
    "contradictions",
    "overview",
)


class RuleTables(Result):
    """The tables of one or more decision tables that were analysed with the same options."""

    best_rules = table("The five widest rules of each class.")
    rules = table("Every minimal rule, by class, the widest first. `coverage` is the covering index.")
    scores = table("Each attribute value's score for each class, and the share of the class that its rules `reach`.")
    pairs = table("The scores of the pairs of values whose rules reach a quarter of a class.")
    reducts = table("Every minimal set of attributes that keeps the positive region, the smallest first.")
    core = table("The attributes that are in every reduct.")
    approximations = table("How many samples are surely, and how many possibly, in each class, at the rules' β.")
    contradictions = table("The groups of samples that have the same attributes but not the same class.")
    overview = table("The counts, the quality of classification, and whether the searches were complete.")

    def __init__(
        self, outcomes: Sequence[RulesOutcome], settings: dict[str, Any], notes: list[str], reading: Reading | None
    ) -> None:
        self.outcomes, self.choices = outcomes, outcomes[0].induction.choices
        own = {
            "rule_beta": float(self.choices.beta),
            "shuffles": self.choices.shuffles,
            "max_length": self.choices.max_length,
            "min_coverage": float(self.choices.min_coverage),
            "bins": self.choices.bins,
            "budget": self.choices.budget,
            "seed": self.choices.seed,
            "complete": all(outcome.induction.is_complete for outcome in outcomes),
        }
        super().__init__(settings | own, notes, reading)

    @abstractmethod
    def labelled(self, number: int, columns: Columns) -> Columns:
        """A table of the outcome with this number, with its classes as users know them."""


class RulesResult(RuleTables):
    """The class with the strongest rule comes first in every table."""

    def __init__(self, outcome: RulesOutcome, reading: Reading, notes: list[str]) -> None:
        self.outcome = outcome
        settings = {"decision": outcome.induction.table.decision.name, "range": reading.place}
        super().__init__([outcome], settings, notes, reading)

    @property
    def table_names(self) -> tuple[str, ...]:
        return RULE_TABLES

    def labelled(self, number: int, columns: Columns) -> Columns:
        return with_class_names(self.outcome, columns)


def with_class_names(outcome: RulesOutcome, columns: Columns) -> Columns:
    names = text_column(outcome.induction.table.decision.values)
    return columns | {"class": names[columns["class"]]} if "class" in columns else columns
