"""The options, formulas and buttons of rankings, declared once for every door."""

from dataclasses import replace

from xlbridge.core.declarations import Analysis, Button, Example, Formula
from xlbridge.core.messages import say
from xlbridge.core.options import JOBS, SCHEDULER, SEED, SWITCH, TABLE, TEXT, Option, choice, decimal
from xlbridge.tables.schema import Schema

ITEMS = Option("items", TABLE, None, "The items' covariates: a column of items, and columns of numbers or categories.")
RATERS = Option(
    "raters", TABLE, None, "The raters' covariates: a column of raters, and columns of numbers or categories."
)
MODEL = Option(
    "model",
    choice("auto", "plain", "mixed", "lasso"),
    "auto",
    "plain ignores the raters; mixed and lasso take their tastes out. auto is mixed when there are covariates.",
)
TIES = Option(
    "ties", choice("half", "davidson"), "half", "half counts a tie as half a win each; davidson models ties as well."
)
HOME = Option(
    "home",
    SWITCH,
    False,
    "Allow for the advantage of playing at home, or of being shown first. The model auto does so where it is clear.",
)
CLUSTER = Option(
    "cluster",
    TEXT,
    None,
    "The column, such as a prompt or a scene, whose groups each count as one witness; or none. Without it, any unused "
    "column whose groups differ beyond chance.",
)
PENALTY = Option("penalty", decimal(1e-9, 1), None, "The lasso's penalty. Without it, cross-validation chooses one.")
_JOBS = replace(
    JOBS,
    help="How many local processes share a batch, or the cross-validation of one file. Without it, a batch has one "
    "for each core, and one file has one.",
)

_LAYOUTS = (
    "The comparisons, with their headers: winner and loser; item_a, item_b and winner; item_a, item_b, wins_a and "
    "wins_b; or a square matrix of wins. A column of raters is optional."
)
_ARGUMENTS = (Option("comparisons", TABLE, None, _LAYOUTS, required=True), ITEMS, RATERS, MODEL, TIES, HOME, CLUSTER)

_ROLES = (
    *("item_a", "item_b", "winner", "loser", "wins_a", "wins_b", "score_a", "score_b", "a_won", "b_won", "position"),
    *("ties", "result", "home_a", "neutral", "rater", "count", "weight"),
)
SCHEMA = Schema("comparisons", say("paired comparisons"), _ROLES, "wins")

RANK = Analysis(
    command="rank",
    title="Ranking",
    help="Rank items from paired comparisons, with intervals, and with the raters' own tastes taken out.",
    package="xlbridge.analyses.rank",
    function="rank_items",
    has_large_matrices=True,
    data=_LAYOUTS,
    options=(ITEMS, RATERS, MODEL, TIES, HOME, CLUSTER, PENALTY, SEED, _JOBS, SCHEDULER),
    formulas=(
        Formula("BT_RANK", "Items ranked from paired comparisons, with each ability and its 95% interval.", _ARGUMENTS),
        Formula(
            "BT_COEFFICIENTS",
            "The effects behind a ranking: item covariates, raters' tastes, home advantage and ties.",
            _ARGUMENTS,
        ),
    ),
    buttons=(
        Button("Rank items", "Rank items from paired comparisons.", "SortDescendingExcel", (TIES, HOME, CLUSTER)),
        Button(
            "Rank without bias",
            "Rank items with the raters' own tastes taken out.",
            "SortDialog",
            (ITEMS, RATERS, replace(MODEL, default="mixed"), TIES, HOME, CLUSTER),
        ),
    ),
    example=Example(options={"items": "Chairs", "raters": "Judges"}),
)
