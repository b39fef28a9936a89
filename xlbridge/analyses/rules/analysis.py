"""`xlbridge.decision_rules`: check the options and the decision table, and hand back the result."""

from fractions import Fraction
from typing import Any, Unpack

from xlbridge.analyses.rules import declaration as declared
from xlbridge.analyses.rules.induction import Induction, RulesChoices, tested, untested
from xlbridge.analyses.rules.input import read
from xlbridge.analyses.rules.result import RulesResult
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core.options import SEED, Options
from xlbridge.core.overrides import ReadingKeywords


@declared.RULES.documenting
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
    **reading: Unpack[ReadingKeywords],
) -> RulesResult:
    """Find a decision table's approximations, reducts and minimal rules, score its values, and test against chance.

    `table` is a DataFrame, rows of cells or the path of a file, with a row a sample, an optional label column,
    categorical attributes and the decision. The keywords are the options of `xlbridge rules`.

    Raises `InputError` for bad input.
    """
    options = declared.RULES.check(locals())
    found, how_read, notes = read(Reader(table, options))
    (outcome,) = tested([untested(Induction(found, choices_of(options)))])
    return RulesResult(outcome, how_read, notes)


def choices_of(options: Options) -> RulesChoices:
    return RulesChoices(
        beta=options[declared.RULE_BETA],
        max_length=options.get(declared.MAX_LENGTH),
        min_coverage=options[declared.MIN_COVERAGE],
        bins=options.get(declared.BINS),
        shuffles=options[declared.SHUFFLES],
        seed=options[SEED],
        budget=options[declared.BUDGET],
    )
