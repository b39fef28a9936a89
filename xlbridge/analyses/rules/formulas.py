"""The cell formulas of design rules. Each gives a table of its own, with a header."""

from fractions import Fraction

import numpy as np

from xlbridge.analyses.rules import tables
from xlbridge.analyses.rules.declaration import RULES
from xlbridge.analyses.rules.induction import Induction, RulesChoices, untested
from xlbridge.analyses.rules.input import rated, read
from xlbridge.analyses.rules.input.decision_table import DecisionTable
from xlbridge.analyses.rules.maths.quantification import quantify
from xlbridge.analyses.rules.result import with_class_names
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core.arrays import Columns
from xlbridge.core.messages import say
from xlbridge.core.text import listed, quoted
from xlbridge.formats.ranges import Range


def _read(table: Range, decision: str | None, bins: int | None) -> DecisionTable:
    return read(Reader(table, RULES.check({"decision": decision, "bins": bins})))[0]


def decision_rules(
    table: Range,
    decision: str | None,
    rule_beta: Fraction,
    max_length: int | None,
    min_coverage: Fraction,
    bins: int | None,
) -> Columns:
    found = _read(table, decision, bins)
    outcome = untested(Induction(found, RulesChoices(rule_beta, max_length, min_coverage)))
    # A spilled table has no place to say that it is incomplete.
    if (length := outcome.induction.rules.complete_to) is not None:
        raise table.origin.error(
            say("there are too many rules for a formula"), say("set {--max-length} to {length}", length=max(length, 1))
        )
    columns = with_class_names(outcome, tables.rules(outcome))
    return {name: columns[name] for name in ("class", "rule", "length", "support", "confidence", "coverage")}


def reducts(table: Range, decision: str | None, bins: int | None) -> Columns:
    induction = Induction(_read(table, decision, bins), RulesChoices())
    if induction.reducts.complete_to is not None:
        raise table.origin.error(
            say("there are too many reducts for a formula"),
            say("use fewer attributes"),
            say("use the button, which lists the smallest"),
        )
    return tables.reducts(induction)


def quantification_i(table: Range, ratings: Range | None, bins: int | None) -> Columns:
    attributes, means = rated.read(table, ratings, bins)
    fit = quantify(np.array([attribute.codes for attribute in attributes]), means)
    if fit.confounded.any():
        names = listed([quoted(attributes[at].name) for at in np.flatnonzero(fit.confounded)], 12)
        raise table.origin.error(
            say("the attributes {names} are confounded, as their values always go together", names=names),
            say("leave one out"),
            say("add samples in which they differ"),
        )
    found = tables.quantification(attributes, fit)
    return found | {name: np.full(len(found["n"]), getattr(fit, name)) for name in ("constant", "r_squared")}
