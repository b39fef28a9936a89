"""The result sheets of a Kansei study: a summary, a sheet for each adjective, then the details."""

import re
from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.classes.maths.exact import HIGH, LOW
from xlbridge.analyses.kansei import findings
from xlbridge.analyses.kansei.result import KanseiResult, quantified
from xlbridge.analyses.kansei.study import Adjective
from xlbridge.analyses.rules import charts, tables
from xlbridge.analyses.rules import findings as rule_findings
from xlbridge.analyses.rules import report as rules
from xlbridge.analyses.rules.maths.chance import LEVEL
from xlbridge.core.arrays import Columns, text_column
from xlbridge.core.text import one_line
from xlbridge.report import palette
from xlbridge.report.formats import COUNT, FIGURE, P_VALUE, SHARE
from xlbridge.report.frame import Topic, result_sheets
from xlbridge.report.model import Block, Chart, Field, Report, Series, Table, Text

_NOT_IN_NAMES = re.compile(r"[\x00-\x1f\[\]:*?/\\']+")
_MOST_BARS = 40
_MOST_PAIRS = 3
_SUMMARY_TERMS = {
    "Use, avoid": "The widest rule for the high end of the scale, and the low. Each adjective's sheet has more.",
    "Coverage": "The share of the samples at that end which meet the rule.",
    "Clearest effect": "Changing that one attribute as shown raises the mean rating by so many points. It is given "
    "only if chance is an unlikely cause: its p-value is under 0.05, divided by the number of attributes.",
    "R²": "How much of the differences between the samples' mean ratings all the attributes explain, from 0 to 1.",
}
_QUANTIFICATION_TERMS = {
    "Category score": "The points that a value adds to the mean rating, with the other attributes held equal.",
    "Range": "The span of an attribute's category scores: the most that it can move the rating.",
    "Partial r": "How closely the rating follows the attribute, given the others, from 0 to 1. The p-value beside it "
    "(an F test) is how easily chance would do as much.",
}


def build(result: KanseiResult) -> Report:
    own = [_adjective(result, number) for number in range(len(result.adjectives))]
    subject = result.adjectives[0].name if len(own) == 1 else ""
    summary = [_summary(result)] if len(own) > 1 else []
    topics = [*summary, *own, rules.all_rules(result), rules.reducts(result)]
    study = result_sheets("Kansei study", subject, topics, _settings(result), result.notes)
    return Report([*study.sheets, *result.classed.report().sheets])


def glance(result: KanseiResult) -> Table:
    return Table(_advice(result)) if len(result.adjectives) > 1 else rules.glance(result)


def _settings(result: KanseiResult) -> dict[str, str | None]:
    rule = result.classed.rule
    undecided = "counted as neutral" if rule.undecided_as_neutral else "left out"
    method = f"{rule.method.title}, {rule.method.symbol} = {float(rule.value):.15g}, on a scale of {rule.scale}"
    return rules.settings(result.choices) | {
        "Classes": f"{method}; undecided samples {undecided}",
        "Source": result.source,
        "Design": result.design.source,
    }


def _summary(result: KanseiResult) -> Topic:
    """One page, with a row an adjective."""
    effects = [findings.clearest_effect(each, LEVEL / len(each.attributes)) for each in result.adjectives]
    group = "Mean rating, by Quantification I"
    fields = [
        *_advice(result),
        Field("Clearest effect", text_column([each.worded if each else "–" for each in effects]), group=group),
        Field("Points", np.array([each.range if each else np.nan for each in effects]), FIGURE, group),
        Field("R²", result.columns("summary")["r_squared"], FIGURE, group),
    ]
    return Topic("Kansei", "", result.finding, [*_mismatches(result), Table(fields, frozen=1)], _SUMMARY_TERMS)


def _advice(result: KanseiResult) -> list[Field]:
    adjectives = result.adjectives
    return [
        Field("Adjective", result.columns("summary")["adjective"]),
        Field("To go", text_column([adjective.meanings[HIGH] for adjective in adjectives])),
        *_widest(adjectives, HIGH, "Use"),
        *_widest(adjectives, LOW, "Avoid"),
    ]


def _widest(adjectives: Sequence[Adjective], end: int, header: str) -> list[Field]:
    found = [next(iter(findings.advice(adjective, end)), None) for adjective in adjectives]
    coverage, group = [each.support / each.size if each else np.nan for each in found], "Rules that beat chance"
    return [
        Field(header, text_column([each.rule if each else "–" for each in found]), group=group),
        Field("Coverage", np.array(coverage), SHARE, group),
    ]


def _mismatches(result: KanseiResult) -> list[Block]:
    """Samples that lack a design or ratings are named at the top, as they are often a slip in typing."""
    return [Text(each, "aside") for each in result.design.mismatches]


def _adjective(result: KanseiResult, number: int) -> Topic:
    adjective, is_alone = result.adjectives[number], len(result.adjectives) == 1
    outcome, words = adjective.outcome, adjective.meanings

    def labelled(columns: Columns) -> Columns:
        return {name: values for name, values in result.labelled(number, columns).items() if name != "adjective"}

    pairs = tables.pairs(outcome)
    leading = [at for each in outcome.order for at in np.flatnonzero(pairs["class"] == each)[:_MOST_PAIRS]]
    body = [
        *(_mismatches(result) if is_alone else []),
        *charts.scores(outcome, adjective.place_of(HIGH), adjective.place_of(LOW), (words[HIGH], words[LOW])),
        *rules.widest_rules(labelled(tables.best_rules(outcome)), result.choices),
        *rules.pairs("The leading pairs of values", labelled({name: each[leading] for name, each in pairs.items()})),
        *_quantification(adjective),
    ]
    finding = f"{rule_findings.shortfall([outcome.induction])} {findings.of_adjective(adjective, result.adjectives)}"
    terms = (
        rules.rule_terms(result.choices) | rules.SCORE | rules.REACH | (_QUANTIFICATION_TERMS if adjective.fit else {})
    )
    name = "Kansei" if is_alone else f"{number + 1} {_NOT_IN_NAMES.sub(' ', adjective.name)[:22]}".rstrip()
    title = "" if is_alone else one_line(adjective.name)
    return Topic(name, title, finding.lstrip(), body, terms, findings.own_notes(adjective))


def _quantification(adjective: Adjective) -> list[Block]:
    if adjective.fit is None:
        return []
    found = quantified(adjective)
    order = np.argsort(-found["range"], kind="stable")
    found = {name: values[order] for name, values in found.items()}
    values, scores = Field("Value", found["attribute"] + " = " + found["value"]), found["score"]
    raises = Field("Raises", np.where(scores >= 0, scores, np.nan), FIGURE, "Category score")
    lowers = Field("Lowers", np.where(scores < 0, scores, np.nan), FIGURE, "Category score")
    fields = [
        values,
        Field("Samples", found["n"], COUNT),
        raises,
        lowers,
        Field("Range", found["range"], FIGURE, "Attribute"),
        Field("Partial r", found["partial_correlation"], FIGURE, "Attribute"),
        Field("p-value", found["p_value"], P_VALUE, "Attribute"),
    ]
    bars, series = (
        min(int(np.isfinite(scores).sum()), _MOST_BARS),
        [Series(lowers, palette.LOW), Series(raises, palette.HIGH)],
    )
    chart = Chart(
        "bars", "What each value adds to the mean rating", values, series, "Value", "Points", "0.0", most=bars
    )
    return [
        Text("What moves the mean rating (Quantification I)", "heading"),
        Text(findings.of_fit(adjective.fit, len(adjective.means))),
        *([chart] if bars else []),
        Table(fields),
    ]
