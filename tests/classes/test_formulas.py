"""A formula on one row takes a path of its own, without numpy."""

import random

import pytest

from xlbridge.formats.ranges import Range
from xlbridge.udfs.formulas import FORMULAS, evaluate


@pytest.mark.parametrize("points", [3, 4, 5, 8, 11])
@pytest.mark.parametrize(
    "name", ["DECISION_CLASS", "DECISION_CLASS_SWEEP", "PATTERN_CORRELATIONS", "VPRS_CLASS", "VPRS_SWEEP"]
)
def test_a_row_alone_gives_exactly_what_it_gives_in_a_table(name, points):
    draw, cells = random.Random(points), [None, *map(float, range(1, points + 1))]
    rows = [draw.choices(cells, [draw.random() ** 4 for _ in cells], k=points * 2) for _ in range(300)]
    rows += [[None] * (points * 2), cells[1:] * 2]
    options = [*[None] * (len(FORMULAS[name].formula.arguments) - 2), Range([[points]])]
    assert [evaluate(name, [Range([row]), *options])[0] for row in rows] == evaluate(name, [Range(rows), *options])
