"""A tree's splits as conditions. They are values in the tables, so they are always in English."""

from collections.abc import Sequence
from math import floor, isinf, log10

from xlbridge.analyses.quantile.input.variables import Variable
from xlbridge.analyses.quantile.maths.tree import Cut, Node, Subset
from xlbridge.tables.dates import as_clock, as_date

ALL_ROWS = "all rows"


def branches(split: Cut | Subset, variable: Variable) -> tuple[str, str]:
    """What sends a row left, and what sends it right."""
    name = variable.name
    if isinstance(split, Subset):
        left, right = ([variable.levels[level] for level in side] for side in (split.left, split.right))
        return _among(name, left), _among(name, right)
    if isinf(split.threshold):
        return f"{name} is not missing", f"{name} is missing"
    limit = _threshold(split, variable)
    below, above = f"{name} <= {limit}", f"{name} > {limit}"
    if not split.saw_missing:
        return below, above
    return (f"{below} or missing", above) if split.missing_left else (below, f"{above} or missing")


def typeset(condition: str) -> str:
    """For a sheet. The tables keep to what can be typed."""
    return condition.replace(" <= ", " ≤ ")


def _among(name: str, levels: list[str]) -> str:
    return f"{name} = {levels[0]}" if len(levels) == 1 else f"{name} in {{{', '.join(levels)}}}"


def _threshold(cut: Cut, variable: Variable) -> str:
    """With enough digits to part the same rows."""
    if variable.is_calendar and 0 < cut.threshold < 2_900_000:
        return as_date(floor(cut.threshold) if cut.gap % 1 == 0 and cut.threshold * 2 % 1 == 0 else cut.threshold)
    if variable.is_date and not variable.is_calendar and cut.threshold > 0:
        return as_clock(cut.threshold)
    return f"{round(cut.threshold, max(2 - floor(log10(cut.gap)), 1)):.15g}"


def paths(tree: Node, variables: Sequence[Variable]) -> dict[int, str]:
    """What a row must meet to reach each node, by the node's number."""
    steps: dict[int, list[str]] = {tree.number: []}
    for node in tree.walk():
        if node.split:
            for child, step in zip(node.children, branches(node.split, variables[node.split.variable]), strict=True):
                steps[child.number] = [*steps[node.number], step]
    return {
        number: " and ".join(f"({step})" if len(path) > 1 and step.endswith(" or missing") else step for step in path)
        or ALL_ROWS
        for number, path in steps.items()
    }
