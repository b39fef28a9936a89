"""The options and the button of the study planner, declared once for every door."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from xlbridge.core.declarations import Analysis, Button
from xlbridge.core.options import JOBS, SCHEDULER, SEED, Kind, Option, choice, decimal, list_of, whole


def _shares(papers: Sequence[Fraction], most: int) -> Kind[tuple[Fraction, ...]]:
    """A list of shares, where `all` stands for the paper's."""
    listed = list_of(decimal(0.00001, most))

    def parse(value: object) -> tuple[Fraction, ...]:
        is_all = isinstance(value, str) and value.strip().lower() == "all"
        return tuple(papers if is_all else sorted(set(listed.parse(value))))

    return replace(listed, expects=f"numbers above 0 and up to {most} with commas between them, or all", parse=parse)


N_ITEMS = Option("n_items", whole(4, 1000), 100, "How many items are to be ranked.")
COVARIATES = Option("covariates", whole(1, 40), 20, "How many covariates describe each item, and each rater.")
RATER_SHARE = Option(
    "rater_share",
    _shares([Fraction(step, 20) for step in range(1, 10)], 100),
    "0.05,0.15,0.25,0.35,0.45",
    "The numbers of raters to try, as shares of the number of items. all gives the paper's nine.",
)
PAIR_SHARE = Option(
    "pair_share",
    _shares([Fraction(step, 200) for step in range(1, 21)], 1),
    "0.005,0.01,0.02,0.04,0.06,0.1",
    "The shares of all pairs that each rater might judge. all gives the paper's twenty.",
)
REPEATS = Option("repeats", whole(1, 1000), 10, "How many studies are simulated for each design.")
TARGET = Option("target", decimal(0, 1), 0.9, "The Spearman correlation with the true ranking that is good enough.")
TASTE = Option(
    "taste", decimal(0, 1), 0.05, "How much raters differ: the variance of each rater-by-item effect. 0 is not at all."
)
MODEL = Option("model", choice("mixed", "lasso"), "mixed", "The model that the study will be analysed with.")

PLAN = Analysis(
    command="plan",
    title="Study planner",
    help="Plan a paired-comparison study by simulation: how many raters, and how many comparisons each?",
    package="xlbridge.analyses.plan",
    function="plan_study",
    data=None,
    options=(N_ITEMS, COVARIATES, RATER_SHARE, PAIR_SHARE, REPEATS, TARGET, TASTE, MODEL, SEED, JOBS, SCHEDULER),
    buttons=(
        Button(
            "Plan a study",
            "Find how many raters and comparisons a ranking needs. It takes up to a minute.",
            "WhatIfAnalysisMenu",
            (N_ITEMS, COVARIATES, RATER_SHARE, PAIR_SHARE, TARGET),
        ),
    ),
    example=None,
)
