"""The result sheets of the study planner: the paper's figures 4.1 and 4.2, as cell colours."""

import numpy as np

from xlbridge.analyses.plan import findings
from xlbridge.analyses.plan.result import PlanResult
from xlbridge.analyses.plan.simulation import FULL, ITEMS_ONLY, PLAIN
from xlbridge.analyses.rank.findings import ON_MODELS
from xlbridge.core.arrays import Array, Columns, text_column
from xlbridge.core.text import counted
from xlbridge.report import formats
from xlbridge.report.formats import COUNT, FINE, SHARE
from xlbridge.report.frame import Topic, result_sheets, section
from xlbridge.report.model import Block, Field, Gradient, Report, Table, Text

_TRUTHS = ("ability", "intrinsic ability")
_CORRELATION = {
    "Correlation": "How closely the ranking that a study finds follows the true one (Spearman's), on average over the "
    "simulated studies. 1 is the very same order.",
    "Ability": "What the average rater sees in an item. The intrinsic ability is the part that the item's features do "
    "not explain, which is harder to find.",
}
_TERMS = _CORRELATION | {
    "Model": ON_MODELS,
    "SE": "The standard error of the average. More repeats make it smaller.",
    "On target": "The share of the simulated studies that reached the target.",
}


def build(result: PlanResult) -> Report:
    grid = Topic("Plan grid", "every size tried", result.finding, [Table(_fields(result.columns("grid")), 1)], _TERMS)
    return result_sheets("Study plan", "", [_plan(result), _differences(result), grid], _settings(result), result.notes)


def glance(result: PlanResult) -> Table:
    return _heat_map(result, result.means[:, FULL, 0], None, "Correlation, by raters")


def _settings(result: PlanResult) -> dict[str, str | None]:
    settings = result.settings
    return {
        "Method": f"Bradley-Terry models, plain and {settings['model']}",
        "Tastes": f"Each rater-by-item effect has a variance of {settings['taste']:g}",
        "Repeats": f"{settings['repeats']:,} of each size, with seed {settings['seed']}",
        "Source": f"Simulated: {settings['n_items']:,} items with {counted(settings['covariates'], 'feature')} each",
    }


def _plan(result: PlanResult) -> Topic:
    means, target = result.means, result.settings["target"]
    colours = formats.diverging(min(target - 0.1, means.min()), target, max(1, target + 0.01))
    cheapest = _fields(result.columns("cheapest"))
    body = section("The smallest study that reaches the target, for each model", cheapest, "There is none.")
    for truth, name in enumerate(_TRUTHS):
        body += [
            Text(f"Correlation with the true {name}, by the {result.models[FULL]} model", "heading"),
            formats.diverging_legend(f"below {target:g}", f"above {target:g}"),
            _heat_map(result, means[:, FULL, truth], colours),
        ]
    return Topic("Plan", "", result.finding, body, _TERMS if len(cheapest[0].values) else _CORRELATION)


def _differences(result: PlanResult) -> Topic:
    steps = {
        "what the items' features add": (ITEMS_ONLY, PLAIN),
        "what the raters' tastes add to that": (FULL, ITEMS_ONLY),
        "what both add": (FULL, PLAIN),
    }
    gains = {title: result.means[:, richer] - result.means[:, simpler] for title, (richer, simpler) in steps.items()}
    colours = formats.around_zero(np.array(list(gains.values())))
    body: list[Block] = [formats.diverging_legend("worse", "better")]
    for truth, name in enumerate(_TRUTHS):
        for title, gain in gains.items():
            body += [Text(f"{name.capitalize()}: {title}", "heading"), _heat_map(result, gain[:, truth], colours)]
    terms = {"Each cell": "How much the correlation rises when the model knows more."} | _CORRELATION
    return Topic("Plan differences", "what each model adds", findings.of_differences(result), body, terms)


def _fields(grid: Columns) -> list[Field]:
    return [
        Field("Model", grid["model"]),
        Field("Raters", grid["raters"], COUNT),
        Field("Each", grid["comparisons_each"], COUNT, "Comparisons"),
        Field("In all", grid["comparisons"], COUNT, "Comparisons"),
        Field("Ability", grid["spearman_ability"], FINE, "Correlation", key=True),
        Field("SE", grid["se"], FINE, "Correlation"),
        Field("Intrinsic", grid["spearman_intrinsic"], FINE, "Correlation"),
        Field("On target", grid["reached"], SHARE),
    ]


def _heat_map(result: PlanResult, values: Array, colours: Gradient | None, group: str = "Raters") -> Table:
    """Comparisons each run down, since there are more of them, and raters across."""
    rater_shares, pair_shares = result.settings["rater_share"], result.settings["pair_share"]
    designs = result.designs.reshape(len(rater_shares), -1, 2)
    down = [f"{each:,} ({share * 100:g}% of pairs)" for each, share in zip(designs[0, :, 1], pair_shares, strict=True)]
    lines = zip(designs[:, 0, 0], values.reshape(len(rater_shares), -1), strict=True)
    across = [Field(f"{raters:,}", line, FINE, group, colours) for raters, line in lines]
    return Table([Field("Comparisons each", text_column(down)), *across])
