"""The result sheets of a Kansei study: a summary, a sheet for each adjective, then the details."""

import re
from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.classes.public import HIGH, LOW, meanings
from xlbridge.analyses.kansei import findings
from xlbridge.analyses.kansei.result import KanseiResult
from xlbridge.analyses.kansei.study import Adjective
from xlbridge.analyses.kansei.tables import quantified
from xlbridge.analyses.rules import public as rules
from xlbridge.core.arrays import Columns, text_column
from xlbridge.core.messages import say, sentences
from xlbridge.core.text import one_line
from xlbridge.report import palette
from xlbridge.report.formats import COUNT, FIGURE, P_VALUE, SHARE, flag
from xlbridge.report.frame import Topic, result_sheets
from xlbridge.report.model import Block, Chart, Field, Report, Series, Table, Text
from xlbridge.report.text import lines

_NOT_IN_NAMES = re.compile(r"[\x00-\x1f\[\]:*?/\\']+")
_MOST_BARS = 40
_MOST_PAIRS = 3


def build(result: KanseiResult) -> Report:
    own = [_adjective(result, number) for number in range(len(result.adjectives))]
    subject = result.adjectives[0].name if len(own) == 1 else ""
    summary = [_summary(result)] if len(own) > 1 else []
    topics = [*summary, *own, rules.all_rules_topic(result), rules.reducts_topic(result)]
    study = result_sheets(say("Kansei study"), subject, topics, _settings(result), result.notes)
    return Report([*study.sheets, *result.classed.report().sheets])


def glance(result: KanseiResult) -> list[str]:
    return lines(Table(_advice(result))) if len(result.adjectives) > 1 else rules.glance(result)


def _settings(result: KanseiResult) -> dict[str, str | None]:
    rule = result.classed.rule
    classes = say(
        "{method}, {parameter} = {value:.15g}, on a scale of {low} to {high}; {undecided}",
        method=rule.method.title,
        parameter=rule.method.symbol,
        value=float(rule.value),
        low=rule.scale.low,
        high=rule.scale.high,
        undecided=say("undecided samples counted as neutral")
        if rule.undecided_as_neutral
        else say("undecided samples left out"),
    )
    return rules.settings(result.choices) | {
        say("Classes"): classes,
        **result.how_read,
        say("Design"): result.design.source,
    }


def _summary(result: KanseiResult) -> Topic:
    """One page, with a row an adjective."""
    effects = [next(iter(each.clear_effects), None) for each in result.adjectives]
    changes = [f"{each.attribute}: {each.worst} → {each.best}" if each else "–" for each in effects]
    group = say("Mean rating, by Quantification I")
    fields = [
        *_advice(result),
        Field(say("Clearest effect"), text_column(changes), group=group),
        Field(say("Points"), np.array([each.points if each else np.nan for each in effects]), FIGURE, group),
        Field(say("R², left out"), result.columns("summary")["cv_r_squared"], FIGURE, group),
    ]
    return Topic(say("Kansei"), "", result.finding, [*_mismatches(result), Table(fields, frozen=1)], _summary_terms())


def _advice(result: KanseiResult) -> list[Field]:
    adjectives = result.adjectives
    return [
        Field(say("Adjective"), result.columns("summary")["adjective"]),
        Field(say("To go"), text_column([meanings([adjective.verdict])[HIGH] for adjective in adjectives])),
        *_widest(adjectives, HIGH, say("Use")),
        *_widest(adjectives, LOW, say("Avoid")),
    ]


def _widest(adjectives: Sequence[Adjective], end: int, header: str) -> list[Field]:
    found = [next(iter(findings.advice(adjective, end)), None) for adjective in adjectives]
    coverage, group = [each.support / each.size if each else np.nan for each in found], say("Rules that beat chance")
    return [
        Field(header, text_column([each.rule if each else "–" for each in found]), group=group),
        Field(say("Coverage"), np.array(coverage), SHARE, group),
    ]


def _mismatches(result: KanseiResult) -> list[Block]:
    """Samples that lack a design or ratings are named at the top, as they are often a slip in typing."""
    return [Text(each, "aside") for each in result.design.mismatches]


def _adjective(result: KanseiResult, number: int) -> Topic:
    adjective, is_alone = result.adjectives[number], len(result.adjectives) == 1
    outcome, words = adjective.outcome, meanings([adjective.verdict])

    def labelled(columns: Columns) -> Columns:
        return {name: values for name, values in result.labelled(number, columns).items() if name != "adjective"}

    pairs = rules.pairs(outcome)
    leading = [at for each in outcome.order for at in np.flatnonzero(pairs["class"] == each)[:_MOST_PAIRS]]
    has_advice, is_tested = findings.has_advice(adjective), result.choices.shuffles > 0
    of_rules = [
        *rules.score_chart(outcome, adjective.place_of(HIGH), adjective.place_of(LOW), (words[HIGH], words[LOW])),
        *rules.widest_rules(labelled(rules.best_rules(outcome)), result.choices),
    ]
    if has_pairs := has_advice or not is_tested:
        leading_pairs = labelled({name: each[leading] for name, each in pairs.items()})
        of_rules += rules.pairs_section(say("The leading pairs of values"), leading_pairs)
    of_means = _quantification(adjective)
    body = [*(_mismatches(result) if is_alone else []), *(of_rules + of_means if has_advice else of_means + of_rules)]
    finding = sentences([rules.shortfall([outcome]), findings.of_adjective(adjective)])
    terms = (
        rules.rule_terms(result.choices)
        | (rules.score_terms() | rules.reach_terms() if has_pairs else {})
        | (_quantification_terms() if adjective.fit else {})
    )
    name = say("Kansei") if is_alone else f"{number + 1} {_NOT_IN_NAMES.sub(' ', adjective.name)[:22]}".rstrip()
    title = "" if is_alone else one_line(adjective.name)
    return Topic(name, title, finding, body, terms, findings.own_notes(adjective))


def _quantification(adjective: Adjective) -> list[Block]:
    if adjective.fit is None:
        return []
    found = quantified(adjective)
    order = np.lexsort((-found["range"], ~found["clear"]))
    found = {name: values[order] for name, values in found.items()}
    values, scores = Field(say("Value"), found["attribute"] + " = " + found["value"]), found["score"]
    raises = Field(say("Raises"), np.where(scores >= 0, scores, np.nan), FIGURE, say("Category score"))
    lowers = Field(say("Lowers"), np.where(scores < 0, scores, np.nan), FIGURE, say("Category score"))
    fields = [
        values,
        Field(say("Samples"), found["n"], COUNT),
        raises,
        lowers,
        Field(say("Range"), found["range"], FIGURE, say("Attribute")),
        Field(say("Partial r"), found["partial_correlation"], FIGURE, say("Attribute")),
        Field(say("p-value"), found["p_value"], P_VALUE, say("Attribute")),
        flag(say("Clear"), found["clear"], say("Attribute"), say("no")),
    ]
    bars = min(int(found["clear"].sum()), _MOST_BARS)
    series = [Series(lowers, palette.LOW), Series(raises, palette.HIGH)]
    chart = Chart(
        "bars",
        say("The clear effects on the mean rating"),
        values,
        series,
        say("Value"),
        say("Points"),
        "0.0",
        most=bars,
    )
    return [
        Text(say("What moves the mean rating (Quantification I)"), "heading"),
        Text(findings.of_fit(adjective, adjective.fit)),
        *([chart] if bars else []),
        Table(fields),
    ]


def _summary_terms() -> dict[str, str]:
    return {
        say("Use, avoid"): say(
            "The widest rule for the high end of the scale, and the low. Each adjective's sheet has more."
        ),
        say("Coverage"): say("The share of the samples at that end which meet the rule."),
        say("Clearest effect"): say(
            "Changing that one attribute as shown raises the mean rating by so many points. It is given "
            "only if it would hold with other samples and other raters."
        ),
        say("R², left out"): say(
            "How well the attributes predict each sample's mean rating from the other samples. 1 is perfect, and "
            "0 or less is no better than the average rating."
        ),
    }


def _quantification_terms() -> dict[str, str]:
    return {
        say("Category score"): say(
            "The points that a value adds to the mean rating, with the other attributes held equal."
        ),
        say("Range"): say("The span of an attribute's category scores: the most that it can move the rating."),
        say("Partial r"): say(
            "How closely the rating follows the attribute, given the others, from 0 to 1. The p-value beside it "
            "(an F test) is how easily chance would do as much."
        ),
        say("Clear"): say(
            "The effect would hold with other samples and other raters, allowing for all the attributes and "
            "adjectives that were tried. Only clear effects are charted."
        ),
        say("R²"): say(
            "1 is a perfect prediction, and 0 or less is no better than the average rating. Trust the figure for "
            "left-out samples: many attributes fit a few samples well even if the ratings are noise."
        ),
    }
