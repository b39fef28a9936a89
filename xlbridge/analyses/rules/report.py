"""The result sheets of design rules. The public parts also serve a Kansei study, whose tables have adjectives."""

import numpy as np

from xlbridge.analyses.rules import charts, findings, tables
from xlbridge.analyses.rules.induction import RulesChoices
from xlbridge.analyses.rules.result import RulesResult, RuleTables
from xlbridge.core.arrays import Columns, text_column
from xlbridge.core.text import counted
from xlbridge.report import formats
from xlbridge.report.formats import CODE, COUNT, FIGURE, P_VALUE, SHARE
from xlbridge.report.frame import Topic, result_sheets, section
from xlbridge.report.model import Block, Field, Report, Table

SCORE = {
    "Score": "How much a value has to do with a class, from 0 to 1: for each of the class's samples, the coverage of "
    "its widest rule with that value, averaged over the class. Scores are not tested against chance."
}
REACH = {"Reach": "The share of the class that the rules with a pair of values cover between them."}


def build(result: RulesResult) -> Report:
    topics = [_rules(result), all_rules(result), _scores(result), reducts(result)]
    used = settings(result.choices) | {"Source": result.source}
    return result_sheets("Design rules", result.settings["decision"], topics, used, result.notes)


def glance(result: RuleTables) -> Table:
    return Table(_rule_fields(result.columns("best_rules"), result.choices))


def settings(choices: RulesChoices) -> dict[str, str | None]:
    limits = [
        f"Rough-set rules with β = {float(choices.beta):.15g}" if choices.beta else "Certain rough-set rules",
        f"up to {counted(choices.max_length, 'condition')}" if choices.max_length else "of any length",
        *[f"with a coverage of at least {float(choices.min_coverage):.15g}"] * bool(choices.min_coverage),
        *[f"with {choices.budget} times the usual budget"] * (choices.budget > 1),
    ]
    return {
        "Method": ", ".join(limits),
        "Shuffles": f"{choices.shuffles:,}, with seed {choices.seed}" if choices.shuffles else "None",
        "Bins": f"{choices.bins} for each continuous column" if choices.bins else None,
    }


def _rules(result: RulesResult) -> Topic:
    outcome = result.outcome
    names = outcome.induction.table.decision.values
    lead, *others = sorted(outcome.order, key=lambda each: not outcome.beats_chance(each).any())
    against = names[others[0]] if len(others) == 1 else "any other class"
    body = [
        *charts.scores(outcome, [lead], others, (names[lead], against)),
        *widest_rules(result.columns("best_rules"), result.choices),
    ]
    return Topic("Rules", "", result.finding, body, rule_terms(result.choices) | SCORE)


def widest_rules(rules: Columns, choices: RulesChoices) -> list[Block]:
    return section("The rules that cover most of each class", _rule_fields(rules, choices))


def all_rules(result: RuleTables) -> Topic:
    rules = result.columns("rules")
    fields = [
        *_rule_fields(rules, result.choices),
        *([] if result.choices.beta else [Field("Confidence", rules["confidence"], SHARE)]),
        Field("Conditions", rules["length"], COUNT),
        Field("Samples", rules["samples"]),
    ]
    finding = f"{result.shortfall} {findings.of_all_rules(result.outcomes)}".lstrip()
    body = [Table(fields, frozen=1)] if len(rules["rule"]) else []
    return Topic("All rules", "all rules", finding, body, rule_terms(result.choices, with_confidence=True))


def _rule_fields(rules: Columns, choices: RulesChoices) -> list[Field]:
    """The confidence of certain rules goes without saying."""
    chance = [
        Field("p-value", rules["p_chance"], P_VALUE),
        Field("Adjusted p", rules["p_adjusted"], P_VALUE),
        formats.flag("Beats chance", rules["beats_chance"], otherwise="no"),
    ]
    return [
        Field("Rule", rules["rule"]),
        *_labels(rules),
        Field("Support", rules["support"], COUNT),
        Field("Coverage", rules["coverage"], SHARE, key=True),
        *([Field("Confidence", rules["confidence"], SHARE)] if choices.beta else []),
        *(chance if choices.shuffles else []),
    ]


def rule_terms(choices: RulesChoices, with_confidence: bool = False) -> dict[str, str]:
    holds = (
        f"In each design that meets all its conditions, {_share(choices)} of the samples are in the class"
        if choices.beta
        else "Every sample that meets all its conditions is in the class"
    )
    terms = {
        "Rule": f"{holds}, and no condition can be dropped.",
        "Support, coverage": "How many of the class's samples meet the rule, and their share of the class (the "
        "covering index). The more, the wider the rule.",
    }
    if choices.beta or with_confidence:
        terms["Confidence"] = "Of all the samples that meet the rule, the share that are in the class."
    if choices.shuffles:
        terms["Beats chance"] = (
            "Shuffled classes yield rules too. The p-value is how often they give this class a rule as wide, and the "
            "adjusted p allows for all the classes that were tested. A rule beats chance if that is at most 0.05."
        )
    return terms


def _scores(result: RulesResult) -> Topic:
    outcome, induction = result.outcome, result.outcome.induction
    names, values = induction.table.decision.values, induction.condition_texts
    fields = [Field("Value", text_column(values))]
    for each in outcome.order:
        scores, scored = np.zeros(len(values)), induction.value_scores[each]
        scores[list(scored)] = [own.score for own in scored.values()]
        fields.append(Field(names[each], scores, FIGURE, "Score for each class", formats.ZERO_TO_ONE))
    finding = f"{result.shortfall} {findings.of_scores(outcome)}".lstrip()
    body = [*section("Single values", fields), *pairs("Pairs of values", result.columns("pairs"))]
    return Topic("Rule scores", "scores", finding, body, SCORE | REACH)


def pairs(heading: str, found: Columns) -> list[Block]:
    fields = [
        Field("Pair", found["pair"]),
        *_labels(found),
        Field("Score", found["score"], FIGURE),
        Field("Reach", found["reach"], SHARE),
    ]
    return section(heading, fields, "No pair's rules reach a quarter of a class.")


def reducts(result: RuleTables) -> Topic:
    overview, sizes, clashes, found = map(result.columns, ("overview", "approximations", "contradictions", "reducts"))
    inductions = [outcome.induction for outcome in result.outcomes]
    counts = [
        Field("Core", text_column([", ".join(tables.core(each)["attribute"]) or "–" for each in inductions])),
        *_labels(overview),
        Field("Samples", overview["samples"], COUNT),
        Field("Quality", overview["quality"], "0.0%"),
        Field("Reducts", overview["reducts"], COUNT),
        Field("Rules", overview["rules"], COUNT),
    ]
    approximations = [
        *_labels(sizes)[::-1],
        Field("Samples", sizes["size"], COUNT),
        Field("Surely", sizes["lower"], COUNT),
        Field("Possibly", sizes["upper"], COUNT),
        Field("Accuracy", sizes["accuracy"], SHARE),
    ]
    clashing = [Field("Sample", clashes["sample"]), *_labels(clashes), Field("Group", clashes["group"], CODE)]
    body = [
        Table(counts),
        *section("How sharply the attributes mark out each class", approximations, "No sample has a class."),
        *section("Samples with the same attributes but different classes", clashing),
        *section(
            "Reducts", [Field("Attributes", found["attributes"]), *_labels(found), Field("Size", found["size"], COUNT)]
        ),
    ]
    finding = f"{result.shortfall} {findings.of_reducts(inductions)}".lstrip()
    return Topic("Reducts", "which attributes are needed", finding, body, _reduct_terms(result.choices))


def _reduct_terms(choices: RulesChoices) -> dict[str, str]:
    surely, possibly = (
        (f"The samples of the designs of which {_share(choices)} are in the class", "those of which more than β are")
        if choices.beta
        else ("The samples whose attributes occur in this class alone", "those whose attributes occur in it at all")
    )
    return {
        "Reduct": "A set of attributes that tells the classes apart as well as all of them do, with none to spare.",
        "Core": "The attributes that are in every reduct.",
        "Quality": "The share of the samples that no sample with the same attributes contradicts.",
        "Surely, possibly": f"{surely} (its lower approximation), and {possibly} (its upper one). Accuracy is the "
        "first over the second.",
    }


def _share(choices: RulesChoices) -> str:
    return f"at least {float(100 * (1 - choices.beta)):.6g}%"


def _labels(columns: Columns) -> list[Field]:
    """The adjective and the class, of those that a table has. A study's classes go by their meaning."""
    named = {"Adjective": columns.get("adjective"), "Class": columns.get("meaning", columns.get("class"))}
    return [Field(header, values) for header, values in named.items() if values is not None]
