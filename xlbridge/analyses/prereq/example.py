"""A simulated arithmetic test with known prerequisites, and a curriculum that gets three of them wrong."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from xlbridge.analyses.prereq.maths.curves import sigmoid
from xlbridge.core.arrays import Array, text_column
from xlbridge.core.declarations import Check
from xlbridge.report.frame import example_sheets
from xlbridge.report.model import Field, Report

# Each topic after those that it needs.
TRUTH = {
    "Addition": (),
    "Place value": (),
    "Subtraction": ("Addition",),
    "Multiplication": ("Addition",),
    "Rounding": ("Place value",),
    "Division": ("Multiplication",),
    "Area": ("Multiplication",),
    "Fractions": ("Division",),
    "Decimals": ("Place value", "Division"),
    "Telling the time": (),
}
_CURRICULUM = [
    ("Addition", "Subtraction"),
    ("Addition", "Multiplication"),
    ("Place value", "Rounding"),
    ("Multiplication", "Division"),
    ("Area", "Multiplication"),
    ("Division", "Fractions"),
    ("Place value", "Decimals"),
    ("Subtraction", "Telling the time"),
]
_MIXED_ITEMS = (("Subtraction", "Rounding"), ("Area", "Decimals"), ("Fractions", "Telling the time"))
_STUDENTS, _ITEMS_PER_TOPIC = 600, 4


def simulate(
    parents: Mapping[str, Sequence[str]], items: Sequence[Sequence[str]], students: int, seed: int = 0
) -> Array:
    """[student, item]: 1 for a right answer. `items` has the topics that each item needs."""
    return simulate_with_truth(parents, items, students, seed)[0]


def simulate_with_truth(
    parents: Mapping[str, Sequence[str]], items: Sequence[Sequence[str]], students: int, seed: int = 0
) -> tuple[Array, dict[str, Array]]:
    """The answers, and who masters each topic."""
    random = np.random.default_rng(seed)
    ability, mastered = random.normal(size=students), dict[str, Array]()
    for topic, needed in parents.items():
        chance = sigmoid(random.uniform(0.7, 1.3) * ability + random.uniform(0.8, 1.6))
        is_open = np.all([mastered[each] for each in needed], axis=0)
        mastered[topic] = random.random(students) < chance * np.where(is_open, 1, 0.03)
    is_able = np.stack([np.all([mastered[topic] for topic in needed], axis=0) for needed in items], axis=1)
    guess, slip = random.uniform(0.1, 0.3, len(items)), random.uniform(0.05, 0.15, len(items))
    return (random.random(is_able.shape) < np.where(is_able, 1 - slip, guess)).astype(int), mastered


def workbook() -> Report:
    items = [*((topic,) for topic in TRUTH for _ in range(_ITEMS_PER_TOPIC)), *_MIXED_ITEMS]
    names = [f"Q{number}" for number in range(1, len(items) + 1)]
    answers = simulate(TRUTH, items, _STUDENTS)

    def pairs(headers: tuple[str, str], rows: Sequence[tuple[str, str]]) -> list[Field]:
        return [
            Field(header, text_column(texts)) for header, texts in zip(headers, zip(*rows, strict=True), strict=True)
        ]

    students = Field("Student", text_column([f"S{number:03}" for number in range(1, _STUDENTS + 1)]))
    scores = [Field(name, given, "0") for name, given in zip(names, answers.T, strict=True)]
    tags = [(name, topic) for name, needed in zip(names, items, strict=True) for topic in needed]
    planted = [(before, after) for after, needed in TRUTH.items() for before in needed]
    return example_sheets(
        ("Answers", "An arithmetic test", "1 is a right answer, and 0 a wrong one.", [students, *scores]),
        ("Q-matrix", "What each question needs", "The last three need two topics.", pairs(("Item", "KC"), tags)),
        ("Curriculum", "The curriculum's prerequisites", "Not all are true.", pairs(("Before", "After"), _CURRICULUM)),
        ("Truth", "What the answers were simulated from", "These are true.", pairs(("Before", "After"), planted)),
    )


def checks() -> list[Check]:
    """A class built to a plan: nobody masters B without A, and C has nothing to do with either."""
    plan = [(0, 0)] * 12 + [(1, 0)] * 8 + [(1, 1)] * 12
    gradebook = [[*"AAABBBCCC"], *([a] * 3 + [b] * 3 + [c] * 3 for (a, b), c in product(plan, (0, 1)))]
    header = ["before", "after", "tier", "method"]
    # The scores are 111, 110, 100 and 000. The totals' variance is 5/3, and the items' add up to 5/6.
    quiz = [["Student", "Q1", "Q2", "Q3"], ["S1", *"ABC"], ["S2", *"ABD"], ["S3", *"ACD"], ["S4", *"BCD"]]
    key = [["item", "key"], ["Q1", "A"], ["Q2", "B"], ["Q3", "C"]]
    return [
        Check("PREREQUISITES", (gradebook,), [header, ["A", "B", "confirmed", "GATE"]]),
        Check("STUDENT_MASTERY", (quiz, None, None, key), [["student", "kc", "score"], ["S1", "Q1", 1]]),
        Check(
            "ITEM_ANALYSIS",
            (quiz, None, key),
            [["item", "kc", "difficulty", "item_rest"], ["Q1", "Q1", 0.75, (3 / 11) ** 0.5]],
        ),
        Check("ITEM_OPTIONS", (quiz, None, key), [["item", "option"], ["Q1", "A"], ["Q1", "B"]]),
        Check("TEST_RELIABILITY", (quiz, None, key), [["alpha"], [0.75]]),
    ]
