"""The tables of a Kansei study, beyond those of its rules."""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.classes.public import HIGH, LOW, NEUTRAL
from xlbridge.analyses.kansei import effects, findings
from xlbridge.analyses.kansei.result import KanseiResult
from xlbridge.analyses.kansei.study import Adjective
from xlbridge.analyses.rules import public as rules
from xlbridge.core.arrays import Columns, from_rows, stacked

_FIT = {"n": int, "constant": float, "r_squared": float, "adjusted_r_squared": float, "confounded": str}
_QUANTIFICATION = {"attribute": str, "value": str, "score": float, "range": float, "partial_correlation": float}


def summary_table(result: KanseiResult) -> Columns:
    def row(adjective: Adjective) -> tuple[object, ...]:
        use, avoid = (" or ".join(each.rule for each in findings.advice(adjective, end)) for end in (HIGH, LOW))
        sizes = np.bincount(adjective.classes[adjective.outcome.induction.table.decision.codes], minlength=4)
        r_squared = adjective.fit.r_squared if adjective.fit else np.nan
        return use or None, avoid or None, *sizes[[HIGH, NEUTRAL, LOW]], r_squared, adjective.cv_r_squared

    kinds = {"use": str, "avoid": str, "high": int, "neutral": int, "low": int, "r_squared": float}
    return _each(result, [from_rows([row(adjective)], **kinds, cv_r_squared=float) for adjective in result.adjectives])


def classes_table(result: KanseiResult) -> Columns:
    return result.classed.columns("classes")


def comparison_table(result: KanseiResult) -> Columns:
    return result.classed.columns("comparison")


def quantification_table(result: KanseiResult) -> Columns:
    return _each(result, list(map(quantified, result.adjectives)))


def fit_table(result: KanseiResult) -> Columns:
    def rows(adjective: Adjective) -> list[tuple[object, ...]]:
        if (fit := adjective.fit) is None:
            return []
        confounded = ", ".join(adjective.attributes[at].name for at in np.flatnonzero(fit.confounded))
        figures = len(adjective.means), fit.constant, fit.r_squared, fit.adjusted_r_squared
        return [(*figures, confounded or None, adjective.cv_r_squared)]

    return _each(result, [from_rows(rows(adjective), **_FIT, cv_r_squared=float) for adjective in result.adjectives])


def unmatched_table(result: KanseiResult) -> Columns:
    alone = {"ratings": result.design.undesigned, "design": result.design.unrated}
    rows = ((sample, place) for place, samples in alone.items() for sample in samples)
    return from_rows(rows, sample=str, only_in=str)


def _each(result: KanseiResult, parts: Sequence[Columns]) -> Columns:
    return stacked([result.labelled(number, part) for number, part in enumerate(parts)])


def quantified(adjective: Adjective) -> Columns:
    if (fit := adjective.fit) is None:
        return from_rows([], **_QUANTIFICATION, n=int, p_value=float, p_adjusted=float, clear=bool)
    tested = {effect.attribute: effect.p_adjusted for effect in adjective.effects}
    by_attribute = fit.p_values, [tested.get(attribute.name, np.nan) for attribute in adjective.attributes]
    p_values, p_adjusted = np.repeat(np.array(by_attribute), list(map(len, fit.scores)), axis=1)
    tests = {"p_value": p_values, "p_adjusted": p_adjusted, "clear": p_adjusted <= effects.LEVEL}
    return rules.quantification(adjective.attributes, fit) | tests
