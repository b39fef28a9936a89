"""A marked test: the answers with the names of their items and components, in an order that no layout affects."""

from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.prereq.input import groups
from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say, say_counted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.cells import counting_order
from xlbridge.tables.table import Table

MOST_COMPONENTS = 300
MOST_ITEMS = 200_000


@dataclass(frozen=True, eq=False)
class Marked:
    """`groups` has the titles of the columns in `answers.groups`."""

    answers: Answers
    items: list[str]
    components: list[str]
    groups: list[str]
    origin: Origin
    notes: list[str]


def check_size(origin: Origin, items: int, components: int) -> None:
    if components > MOST_COMPONENTS:
        problem = say(
            "there are {size:,} components, which is over the limit of {most}", size=components, most=MOST_COMPONENTS
        )
        raise origin.error(
            problem, say("group the items into fewer with {--qmatrix}"), say("analyse one course at a time")
        )
    if items > MOST_ITEMS:
        problem = say("there are {size:,} items, which is over the limit of {most:,}", size=items, most=MOST_ITEMS)
        raise origin.error(problem, say("leave out the item column"))


def in_order(answers: Answers, items: list[str], components: list[str], table: Table, notes: list[str]) -> Marked:
    """The answers that were given, with a note on those that were not.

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
    known = None if answers.groups is None else answers.groups[np.argsort(prints)]
    ordered = Answers(student, item, score, answers.needs[by_item], known).of_components(by_component)
    if missing := len(is_given) - len(score):
        notes.append(
            say_counted(
                "{n:,} unanswered question counted as missing, not as wrong.",
                "{n:,} unanswered questions counted as missing, not as wrong.",
                missing,
            )
        )
    titles = [column.title for column in groups.columns(table)]
    return Marked(ordered, items, [components[at] for at in by_component], titles, table.origin, notes)


def _sorted(names: list[str]) -> Array:
    """The order of the names, with Q2 before Q10."""
    return np.array(sorted(range(len(names)), key=lambda at: counting_order(names[at])), int)
