"""A marked test: the answers with the names of their items and components, in an order that no layout affects."""

from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.core.arrays import Array
from xlbridge.core.text import counted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.cells import counting_order

MOST_COMPONENTS = 300
MOST_ITEMS = 200_000


@dataclass(frozen=True)
class Reading:
    """The options that bear on how answers are read. `attempts` is how many of a student's attempts count."""

    attempts: int
    max_score: float | None


@dataclass(frozen=True, eq=False)
class Marked:
    answers: Answers
    components: list[str]
    origin: Origin
    source: str
    layout: str
    notes: list[str]


def check_size(origin: Origin, items: int, components: int) -> None:
    if components > MOST_COMPONENTS:
        raise origin.error(
            f"there are {components:,} components, which is over the limit of {MOST_COMPONENTS}; "
            "group the items into fewer with --qmatrix, or analyse one course at a time"
        )
    if items > MOST_ITEMS:
        raise origin.error(
            f"there are {items:,} items, which is over the limit of {MOST_ITEMS:,}; leave out the item column"
        )


def in_order(answers: Answers, items: list[str], components: list[str]) -> tuple[Answers, list[str], list[str]]:
    """The answers that were given, the components, and a note on those not given.

    Items and components are sorted by name, and students by their answers, so that a log and a gradebook of the
    same test, in any order, give the same result to the last digit.
    """
    is_given = ~np.isnan(answers.score)
    by_item, by_component = _sorted(items), _sorted(components)
    item = np.argsort(by_item).astype(np.int32)[answers.item[is_given]]
    student, score = answers.student[is_given], answers.score[is_given]
    prints = np.zeros(answers.students, np.uint64)
    salts = np.random.default_rng(0).integers(2**63, size=len(items), dtype=np.uint64)
    np.add.at(prints, student, salts[item] * (score * 1e6 + 1.5).astype(np.uint64))
    student = np.argsort(np.argsort(prints)).astype(np.int32)[student]
    ordered = Answers(student, item, score, answers.needs[by_item]).of_components(by_component)
    missing = len(is_given) - len(score)
    notes = [f"{counted(missing, 'unanswered question')} counted as missing, not as wrong."] * (missing > 0)
    return ordered, [components[at] for at in by_component], notes


def _sorted(names: list[str]) -> Array:
    """The order of the names, with Q2 before Q10."""
    return np.array(sorted(range(len(names)), key=lambda at: counting_order(names[at])), int)
