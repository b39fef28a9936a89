"""`xlbridge.decision_rules`: check the options and the decision table, and hand back the result."""

from fractions import Fraction
from typing import Any

from xlbridge.analyses.rules import declaration as declared
from xlbridge.analyses.rules.induction import Induction, tested, untested
from xlbridge.analyses.rules.induction import RulesChoices as Choices
from xlbridge.analyses.rules.inputs import reader
from xlbridge.analyses.rules.result import RulesResult
from xlbridge.core.options import SEED
from xlbridge.formats.source import open_source


def decision_rules(
    table: Any,
    *,
    decision: str | None = None,
    rule_beta: float | str | Fraction = declared.RULE_BETA.default,
    shuffles: int = declared.SHUFFLES.default,
    max_length: int | None = None,
    min_coverage: float | str | Fraction = declared.MIN_COVERAGE.default,
    bins: int | None = None,
    budget: int = declared.BUDGET.default,
    seed: int = SEED.default,
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    column: str | dict[str, str] | None = None,
) -> RulesResult:
    """Find a decision table's approximations, reducts and minimal rules, score its values, and test against chance.

    `table` is a DataFrame, rows of cells or the path of a file, with a row a sample, an optional label column,
    categorical attributes and the decision. The keywords are the options of `xlbridge rules`.

    Raises `InputError` for bad input.
    """
    choices = checked(rule_beta, shuffles, max_length, min_coverage, bins, budget, seed)
    decision = declared.DECISION.check_if_given(decision)

    source = open_source(table, sheet, range, encoding, column)
    found, cells, notes = reader.read(source, decision, choices.bins)
    (outcome,) = tested([untested(Induction(found, choices))])
    return RulesResult(outcome, cells.origin.file, cells.source, notes)


def checked(
    rule_beta: object,
    shuffles: object,
    max_length: object,
    min_coverage: object,
    bins: object,
    budget: object,
    seed: object,
) -> Choices:
    return Choices(
        beta=declared.RULE_BETA.check(rule_beta),
        max_length=declared.MAX_LENGTH.check_if_given(max_length),
        min_coverage=declared.MIN_COVERAGE.check(min_coverage),
        bins=declared.BINS.check_if_given(bins),
        shuffles=declared.SHUFFLES.check(shuffles),
        seed=SEED.check(seed),
        budget=declared.BUDGET.check(budget),
    )
