"""The result of design rules, as tables."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from xlbridge.analyses.rules import findings, tables
from xlbridge.analyses.rules.induction import RulesOutcome
from xlbridge.core.arrays import Columns, stacked, text_column
from xlbridge.core.results import Result, table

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

    def __init__(self, outcomes: Sequence[RulesOutcome], settings: dict[str, Any], notes: list[str], file: str) -> None:
        self.outcomes, self.choices = outcomes, outcomes[0].induction.choices
        self.shortfall = findings.shortfall([outcome.induction for outcome in outcomes])
        own = {
            "rule_beta": float(self.choices.beta),
            "shuffles": self.choices.shuffles,
            "max_length": self.choices.max_length,
            "min_coverage": float(self.choices.min_coverage),
            "bins": self.choices.bins,
            "budget": self.choices.budget,
            "seed": self.choices.seed,
            "complete": not self.shortfall,
        }
        super().__init__(settings | own, notes, file)

    @abstractmethod
    def labelled(self, number: int, columns: Columns) -> Columns:
        """A table of the outcome with this number, with its classes as users know them."""

    @table
    def best_rules(self) -> Columns:
        """The five widest rules of each class."""
        return self._stack(tables.best_rules)

    @table
    def rules(self) -> Columns:
        """Every minimal rule, by class, the widest first. `coverage` is the covering index."""
        return self._stack(tables.rules_with_samples)

    @table
    def scores(self) -> Columns:
        """Each attribute value's score for each class, and the share of the class that its rules `reach`."""
        return self._stack(tables.scores)

    @table
    def pairs(self) -> Columns:
        """The scores of the pairs of values whose rules reach a quarter of a class."""
        return self._stack(tables.pairs)

    @table
    def reducts(self) -> Columns:
        """Every minimal set of attributes that keeps the positive region, the smallest first."""
        return self._stack(lambda outcome: tables.reducts(outcome.induction))

    @table
    def core(self) -> Columns:
        """The attributes that are in every reduct."""
        return self._stack(lambda outcome: tables.core(outcome.induction))

    @table
    def approximations(self) -> Columns:
        """How many samples are surely, and how many possibly, in each class, at the rules' β."""
        return self._stack(tables.approximations)

    @table
    def contradictions(self) -> Columns:
        """The groups of samples that have the same attributes but not the same class."""
        return self._stack(lambda outcome: tables.contradictions(outcome.induction))

    @table
    def overview(self) -> Columns:
        """The counts, the quality of classification, and whether the searches were complete."""
        return self._stack(lambda outcome: tables.overview(outcome.induction))

    def _stack(self, build: Callable[[RulesOutcome], Columns]) -> Columns:
        return stacked([self.labelled(number, build(each)) for number, each in enumerate(self.outcomes)])


class RulesResult(RuleTables):
    """The class with the strongest rule comes first in every table."""

    def __init__(self, outcome: RulesOutcome, file: str, cells: str, notes: list[str]) -> None:
        self.outcome = outcome
        settings = {"decision": outcome.induction.table.decision.name, "range": cells or None}
        super().__init__([outcome], settings, findings.notes(outcome.induction) + notes, file)

    @property
    def table_names(self) -> tuple[str, ...]:
        return RULE_TABLES

    def labelled(self, number: int, columns: Columns) -> Columns:
        return with_class_names(self.outcome, columns)


def with_class_names(outcome: RulesOutcome, columns: Columns) -> Columns:
    names = text_column(outcome.induction.table.decision.values)
    return columns | {"class": names[columns["class"]]} if "class" in columns else columns
