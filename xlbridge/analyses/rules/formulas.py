"""The cell formulas of design rules. Each gives a table of its own, with a header."""

from fractions import Fraction

import numpy as np

from xlbridge.analyses.rules import tables
from xlbridge.analyses.rules.induction import Induction, untested
from xlbridge.analyses.rules.induction import RulesChoices as Choices
from xlbridge.analyses.rules.inputs import rated, reader
from xlbridge.analyses.rules.maths.quantification import quantify
from xlbridge.analyses.rules.result import with_class_names
from xlbridge.core.arrays import Columns
from xlbridge.core.text import listed, quoted
from xlbridge.formats.ranges import Range
from xlbridge.formats.source import Source


def decision_rules(
    table: Range,
    decision: str | None,
    rule_beta: Fraction,
    max_length: int | None,
    min_coverage: Fraction,
    bins: int | None,
) -> Columns:
    found = reader.read(Source(table), decision, bins)[0]
    outcome = untested(Induction(found, Choices(rule_beta, max_length, min_coverage)))
    # A spilled table has no place to say that it is incomplete.
    if (length := outcome.induction.rules.complete_to) is not None:
        raise table.origin.error(f"there are too many rules for a formula; set --max-length to {max(length, 1)}")
    columns = with_class_names(outcome, tables.rules(outcome))
    return {name: columns[name] for name in ("class", "rule", "length", "support", "confidence", "coverage")}


def reducts(table: Range, decision: str | None, bins: int | None) -> Columns:
    induction = Induction(reader.read(Source(table), decision, bins)[0], Choices())
    if induction.reducts.complete_to is not None:
        raise table.origin.error(
            "there are too many reducts for a formula; use fewer attributes, or the button, which lists the smallest"
        )
    return tables.reducts(induction)


def quantification_i(table: Range, ratings: Range | None, bins: int | None) -> Columns:
    attributes, means = rated.read(table, ratings, bins)
    fit = quantify(np.array([attribute.codes for attribute in attributes]), means)
    if fit.confounded.any():
        names = listed([quoted(attributes[at].name) for at in np.flatnonzero(fit.confounded)], 12)
        raise table.origin.error(
            f"the attributes {names} are confounded, as their values always go together; "
            "leave one out, or add samples in which they differ"
        )
    found = tables.quantification(attributes, fit)
    return found | {name: np.full(len(found["n"]), getattr(fit, name)) for name in ("constant", "r_squared")}
