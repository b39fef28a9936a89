"""The input of prerequisites: from a source to checked answers and a curriculum."""

from collections.abc import Sequence
from dataclasses import replace

from xlbridge.analyses.prereq.declaration import EXPERT, QMATRIX
from xlbridge.analyses.prereq.inputs import curriculum, gradebook, log
from xlbridge.analyses.prereq.inputs import qmatrix as qmatrices
from xlbridge.analyses.prereq.inputs.curriculum import Curriculum
from xlbridge.analyses.prereq.inputs.marked import Reading
from xlbridge.analyses.prereq.inputs.study import Study
from xlbridge.formats.source import Source
from xlbridge.tables.aliases import classroom_role
from xlbridge.tables.places import place_of
from xlbridge.tables.table import Table

ROLES = ("student", "kc", "correct", "item", "attempt", "max")


def read(
    source: Source, qmatrix: object, expert: object, attempts: Sequence[int], max_score: float | None
) -> tuple[list[Study], Curriculum | None, dict[str, str | None]]:
    """A study for each number of `attempts` that count, the curriculum, and where the second tables were read."""
    item_table, expert_table = source.second_table(qmatrix, QMATRIX.flag), source.second_table(expert, EXPERT.flag)
    items = qmatrices.read(item_table) if item_table else None
    # A gradebook's row 'Max' may give the maximum scores, so each layout leaves out the summaries itself.
    table = replace(source.table(fits, "students' answers", summaries=True), meaning=classroom_role)
    table.check_roles(*ROLES)
    if not len(table.rows):
        raise table.origin.error("the table has a header but no answers; give one that holds them")
    layout = log.read if log.is_log(table) else gradebook.read
    studies = [Study(layout(table, items, Reading(most, max_score))) for most in attempts]
    own_list = curriculum.read(expert_table, studies[0].names) if expert_table else None
    return (
        studies,
        own_list,
        {"qmatrix": place_of(item_table, table.origin), "expert": place_of(expert_table, table.origin)},
    )


def fits(table: Table) -> bool:
    table = replace(table, meaning=classroom_role)
    return log.is_log(table) or gradebook.has_scores(table)
