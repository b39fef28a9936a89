"""The options, formula and buttons of prerequisites, declared once for every door."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from xlbridge.core.declarations import Analysis, Button, Example, Formula
from xlbridge.core.messages import say
from xlbridge.core.options import JOBS, SEED, SWITCH, TABLE, Kind, Option, choice, decimal, typed_decimal
from xlbridge.tables.scale import parse_levels
from xlbridge.tables.schema import Schema


def _above_zero(highest: int) -> Kind[Fraction]:
    def parse(value: object) -> Fraction:
        if not 0 < (number := typed_decimal(value)) <= highest:
            raise ValueError
        return number

    return Kind("X", f"a number above 0 and at most {highest:,}", parse)


METHOD = Option(
    "method",
    choice("tiered", "paper", "markov"),
    "tiered",
    "tiered confirms, suggests or only orders each pair. paper is the published pipeline, and markov its baseline.",
)
QMATRIX = Option(
    "qmatrix",
    TABLE,
    None,
    "The components that each item needs: items by components, or item and kc pairs. "
    "Without it, each column of a gradebook is a component.",
)
EXPERT = Option("expert", TABLE, None, "The curriculum's own prerequisites, in the columns before and after.")
P_VALUE = Option(
    "p_value",
    _above_zero(1),
    0.05,
    "For tiered, the share of confirmed prerequisites that may be false. For paper, the elastic net's threshold.",
)
TOP = Option(
    "top",
    decimal(0, 1),
    0.1,
    "For paper: the share of all pairs that the random forest picks.",
    only_with={"method": ("paper",), "sweep": (True,)},
)
ALPHA = Option(
    "alpha",
    decimal(0, 1),
    0.3,
    "For paper: the least transition probability that gives a direction.",
    only_with={"method": ("paper", "markov"), "sweep": (True,)},
)
MAX_SCORE = Option(
    "max_score", _above_zero(1_000_000), None, "The full score of an item for which the file gives none. Without it, 1."
)
LEVELS = Option(
    "levels",
    Kind("LIST", "2 to 20 different grades with commas between them", partial(parse_levels, fewest=2, most=20)),
    None,
    "The grades from low to high, if scores are words or letters, such as F,D,C,B,A. They count as evenly spaced.",
)
SWEEP = Option(
    "sweep", SWITCH, False, "Score the paper's 18 threshold settings, and each alpha, against the expert list."
)

ANSWERS = Option(
    "answers",
    TABLE,
    None,
    "The answers with their headers: a log with the columns student, kc and correct, "
    "or a gradebook with a row a student and a column an item.",
    required=True,
)

_ROLES = ("student", "name", "kc", "correct", "item", "attempt", "max", "moment", "class", "version", "group")
SCHEMA = Schema("classroom", say("students' answers"), _ROLES, "item")

PREREQ = Analysis(
    command="prereq",
    title="Prerequisites",
    help="Prerequisites from students' answers: which topics must come first, and where does the curriculum disagree?",
    package="xlbridge.analyses.prereq",
    function="prerequisites",
    data=ANSWERS.help,
    options=(METHOD, QMATRIX, EXPERT, P_VALUE, TOP, ALPHA, SWEEP, MAX_SCORE, LEVELS, SEED, JOBS),
    formulas=(
        Formula(
            "PREREQUISITES",
            "A table of the topics that come before others: confirmed, suggested, or only ordered by difficulty.",
            (ANSWERS, QMATRIX, EXPERT, METHOD, P_VALUE, TOP, ALPHA, MAX_SCORE, SEED),
            renamed={"top": "top_share"},
        ),
    ),
    buttons=(
        Button(
            "Find prerequisites",
            "Find which topics must come first, draw them, and compare them with the curriculum.",
            "OrganizationChartInsert",
            (QMATRIX, EXPERT, MAX_SCORE),
            {"method": "tiered"},
        ),
        Button(
            "Paper's method",
            "Find prerequisites by elastic net, random forest and hidden Markov model, as published.",
            "DiagramChangeToRadialClassic",
            (QMATRIX, EXPERT, MAX_SCORE, replace(P_VALUE, help="The elastic net's threshold."), TOP, ALPHA, SWEEP),
            {"method": "paper"},
        ),
    ),
    example=Example(options={"qmatrix": "Q-matrix", "expert": "Curriculum"}),
)
