"""The expert's list of prerequisites, and how the edges that were found compare with it."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from xlbridge.analyses.prereq.inputs import tags
from xlbridge.analyses.prereq.maths import graphs
from xlbridge.core.arrays import Array
from xlbridge.core.text import listed, quoted
from xlbridge.tables.aliases import classroom_role
from xlbridge.tables.cells import EMPTY, NO_ANSWER
from xlbridge.tables.table import Column, Table

# What a found edge is to the curriculum, and what the data makes of an edge of the curriculum.
LISTED, IMPLIED, ADDED, REVERSED = "listed", "implied", "added", "reversed"
SUPPORTED, UNSUPPORTED, UNTESTED = "supported", "not supported", "not tested"


@dataclass(frozen=True, eq=False)
class Curriculum:
    """`pairs` has the list's edges in its own order, each once, as numbers of components. `notes` tell of a guess."""

    pairs: list[tuple[int, int]]
    edges: Array
    notes: list[str]

    @cached_property
    def reach(self) -> Array:
        return graphs.closure(self.edges)

    def status(self, before: int, after: int) -> str:
        if self.reach[before, after]:
            return LISTED if self.edges[before, after] else IMPLIED
        return REVERSED if self.reach[after, before] else ADDED

    def verdicts(self, found: Array, is_tested: Array) -> list[str]:
        """An edge of the data's own outweighs a path, since the paper's method may find paths both ways."""
        support = found.astype(int) + graphs.closure(found)

        def verdict(before: int, after: int) -> str:
            if not (is_tested[before] and is_tested[after]):
                return UNTESTED
            if support[after, before] > support[before, after]:
                return REVERSED
            return SUPPORTED if support[before, after] else UNSUPPORTED

        return [verdict(*pair) for pair in self.pairs]


def read(table: Table, components: list[str]) -> Curriculum:
    """From pairs, or from a row for each component that lists what it needs."""
    table, find = replace(table, roles={}, meaning=classroom_role), tags.Lookup(components)
    before, after = _columns(table, find)
    is_by_component = any(classroom_role(column.name) == "kc" for column in (before, after))

    def numbers(column: Column, row: int) -> list[int]:
        cell = column.keep(slice(row, row + 1))
        if is_by_component and classroom_role(column.name) != "kc" and cell.cells.kinds[0] == EMPTY:
            return []
        (text,) = cell.labels("component").names
        if (number := find(text)) is not None:
            return [number]
        found = [] if cell.cells.kinds[0] == NO_ANSWER else [find(part) for part in tags.parts(text)]
        if None in found or not (found or is_by_component):
            known = listed([quoted(name) for name in components], 8)
            raise cell.error(0, f"is not a component of the answers; correct it to one of {known}, or remove the row")
        return [number for number in found if number is not None]

    pairs, edges = [], np.zeros((len(components), len(components)), bool)
    for row in range(len(before.cells)):
        for first, second in product(numbers(before, row), numbers(after, row)):
            if first == second:
                raise after.error(row, "cannot come after itself; correct the row, or remove it")
            pairs.append((first, second))
            edges[first, second] = True
    if not pairs:
        raise table.origin.error("the expert list has no prerequisite; give a row for each, under 'before' and 'after'")
    is_guessed = before.name and not (table.role(before) == "before" or table.role(after) == "after")
    notes = [f"In the curriculum, {before.title} was taken to come before {after.title}."] * bool(is_guessed)
    return Curriculum(list(dict.fromkeys(pairs)), edges, notes)


def _columns(table: Table, find: tags.Lookup) -> tuple[Column, Column]:
    """The earlier and the later components. Beside 'Topic', only the other header can tell which is which."""
    before, after, kc = (table.find(role) for role in ("before", "after", "kc"))
    if before and after:
        return before, after
    is_pair = len(table.columns) == 2
    if is_pair and any(find(column.name) is not None for column in table.columns):
        first, second = table.without_header().columns
        return first, second
    others = [column for column in table.columns if column not in (before, after)]
    if (before or after) and (other := others[0] if is_pair else kc):
        return before or other, after or other
    if is_pair and len(table.with_role("kc")) != 1:
        return table.columns[0], table.columns[1]
    raise table.origin.error(
        f"the expert list does not say which of {listed([column.title for column in table.columns])} comes first; "
        "head two columns 'before' and 'after'"
    )
