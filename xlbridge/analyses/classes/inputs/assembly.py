"""Read a table's ratings by its layout, into a panel for each adjective."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from xlbridge.analyses.classes.inputs.layouts import LONG, ROLES, Hints, Layout, find_layout
from xlbridge.analyses.classes.inputs.namesakes import with_plain_names
from xlbridge.analyses.classes.inputs.numbering import settle_header
from xlbridge.analyses.classes.inputs.panel import NO_RATING, Panel, is_off_scale, is_rating, to_levels
from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.analyses.classes.inputs.surveys import is_export, read_answers
from xlbridge.core.arrays import Array, combinations, repeated
from xlbridge.core.text import listed, quoted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.aliases import family, role_of
from xlbridge.tables.cells import EMPTY
from xlbridge.tables.labels import refuse_slips
from xlbridge.tables.limits import check_cells
from xlbridge.tables.summaries import doubtful_row, summary_lines
from xlbridge.tables.table import Column, Labels, Table

_SPARSE = 20  # cells of samples by raters for each rating
_SMALL = 1_000_000


@dataclass(frozen=True)
class Reading:
    """What one table held. `headers` are those of its columns of ratings."""

    panels: list[Panel]
    layout: str
    empty: int
    notes: list[str]
    headers: list[str]
    sheet_role: str = "adjective"


def read_ratings(table: Table, scale: Scale, hints: Hints) -> Reading:
    table.check_roles(*ROLES)
    is_survey = is_export(table) and hints.raters_in != "columns"
    table = with_plain_names(settle_header(read_answers(table, scale), scale), scale)
    layout = find_layout(table, scale, hints, is_survey)
    numbers = np.array([column.cells.numbers for column in layout.ratings]).T
    other_rows = _other_rows(table, layout, numbers, scale)
    kept = np.delete(np.arange(len(table.rows)), list(other_rows)) if other_rows else slice(None)
    ratings = [column.keep(kept) for column in layout.ratings] if other_rows else layout.ratings
    levels = column_levels(ratings, numbers[kept], scale)

    named = {role: column.keep(kept) if other_rows else column for role, column in layout.down.items() if column}
    down = {role: _labels(column, role, layout) for role, column in named.items()}
    unnamed = layout.down.keys() - down.keys()
    if not unnamed:
        _check_once(table, ratings[0].rows, down)
    for role in sorted(unnamed, reverse=True):
        if len(layout.down) > 1 and (down or role == "rater"):
            down[role] = _in_turn(list(down.values()), len(levels))
        else:
            levels, down[role] = _unlabelled(table, levels)
    if layout.sheet_role != "adjective":
        down[layout.sheet_role] = Labels(np.zeros(len(levels), np.intp), [table.origin.sheet or "1"])
    panels = _panels(table, levels, down, layout.along)

    used = {*layout.ratings, *layout.down.values()}
    expected = ("timestamp", "export") if is_survey else ("timestamp",)
    unused = (each for each in table.columns if each not in used and table.role(each) not in expected)
    left_out = [f"column {each.title}" + f" of {quoted(each.group)}" * bool(each.group) for each in unused]
    left_out += [f"row {quoted(name)}" for name in other_rows.values()]
    notes = [f"Left out as not being ratings: {listed(left_out)}."] * bool(left_out) + layout.notes
    empty = int(np.count_nonzero(levels == NO_RATING))
    return Reading(panels, layout.name, empty, notes, [column.name for column in ratings], layout.sheet_role)


def column_levels(columns: list[Column], numbers: Array, scale: Scale) -> Array:
    """The levels of some columns, whose `numbers` stand side by side."""
    for column in columns:
        if not column.cells.is_plain:
            column.numbers("a rating")
    return to_levels(numbers, scale, lambda at, problem: columns[at % len(columns)].error(at // len(columns), problem))


def _other_rows(table: Table, layout: Layout, numbers: Array, scale: Scale) -> dict[int, str]:
    """The rows of a wide table that are totals, or facts about the raters, with their labels."""
    label = next(filter(None, reversed(layout.down.values())), None)
    if label is None or layout.name == LONG:
        return {}
    names = label.cells.texts()
    totals = summary_lines(names, numbers, partial(is_off_scale, scale))
    edges = {*range(min(3, len(names))), *range(max(len(names) - 3, 0), len(names))}
    facts = [at for at in edges if role_of(names[at]) == "background" and layout.name == "raters in columns"]
    found = {at: names[at] for at in sorted({*totals, *facts})}
    if len(found) == len(names):  # with no other row, these are the samples
        return {}
    for at in facts:
        if is_rating(numbers[at], scale).all() and len(set(numbers[at])) > 2 and family(names) is None:
            raise doubtful_row(table, at, names[at], "describe the raters")
    return found


def _labels(column: Column, role: str, layout: Layout) -> Labels:
    is_empty = column.cells.kinds == EMPTY
    if len(layout.down) > 1 and is_empty.mean() >= 0.5 and not is_empty[0]:  # named once for each block of rows
        column = replace(
            column, cells=column.cells[np.maximum.accumulate(np.where(is_empty, 0, np.arange(len(is_empty))))]
        )
    labels = column.labels(role)
    if len(layout.down) > 1 and role != "rater":  # where a name is typed many times, one of them may be a slip
        refuse_slips(labels.names, [labels.codes], role, lambda at, why: column.error(labels.first(at), why))
    return labels


def _unlabelled(table: Table, levels: Array) -> tuple[Array, Labels]:
    """Name rows from the margin, or number them. In a range that was pointed to, empty rows count too."""
    if table.pointed is None:
        return levels, Labels.numbered(len(levels))
    rows = table.pointed_rows
    if table.margin.keys() >= set(table.rows.tolist()):
        named = [row for row in rows.tolist() if row in table.margin]
        labels = Labels.of([table.margin[row] for row in named])
        if len(labels.names) == len(named):
            return _spread(levels, np.searchsorted(named, table.rows), len(named)), labels
    return _spread(levels, np.searchsorted(rows, table.rows), len(rows)), Labels.numbered(len(rows))


def _spread(levels: Array, places: Array, size: int) -> Array:
    check_cells(Origin(), size, levels.shape[1])
    spread = np.full((size, levels.shape[1]), NO_RATING, np.int8)
    spread[places] = levels
    return spread


def _in_turn(keys: list[Labels], size: int) -> Labels:
    """Number the rows that agree in `keys`: with no names, the first rating of each sample is rater 1's."""
    codes = combinations([key.codes for key in keys] or [np.zeros(size, np.intp)])
    order = np.argsort(codes, kind="stable")
    turn = np.empty(size, np.intp)
    turn[order] = np.arange(size) - np.searchsorted(codes[order], codes[order])
    return Labels(turn, Labels.numbered(int(turn.max()) + 1).names)


def _check_once(table: Table, rows: Array, down: dict[str, Labels]) -> None:
    """A row that comes twice may be a slip or a second tasting, and the two would count differently."""
    repeats, firsts = repeated(combinations([key.codes for key in down.values()]))
    if len(repeats):
        again, first = repeats[0], firsts[0]
        what = listed([f"{role} {quoted(key.names[key.codes[again]])}" for role, key in down.items()])
        missing = listed([f"'{role}'" for role in ("rater", "adjective") if role not in down], joiner="or")
        raise table.origin.cell_error(
            int(rows[again]),
            (table.find("sample") or table.find("rater") or table.columns[0]).position,
            f"repeats the {what} of row {rows[first] + 1}; remove or rename one of them"
            + f", or head the column that tells them apart {missing}" * bool(missing),
        )


def _panels(table: Table, levels: Array, down: dict[str, Labels], along: dict[str, Labels]) -> list[Panel]:
    keys = down | along
    size = len(keys["sample"].names) * len(keys["rater"].names)
    if {"sample", "rater"} <= down.keys() and size > max(_SMALL, _SPARSE * len(levels)):
        # A crowd in which each rates a few samples: the raters share next to nothing, so their names can go.
        keys["rater"] = _in_turn([key for role, key in down.items() if role != "rater"], len(levels))
    adjectives = keys.get("adjective")
    panels = []
    for code, adjective in enumerate(adjectives.names if adjectives else [""]):
        rows, columns = (
            axis["adjective"].codes == code if "adjective" in axis else slice(None) for axis in (down, along)
        )
        present, places = {}, []
        for role in ("sample", "rater"):
            present[role], place = np.unique(keys[role].codes[rows if role in down else columns], return_inverse=True)
            places.append(place[:, None] if role in down else place[None, :])
        shape = len(present["sample"]), len(present["rater"])
        check_cells(table.origin, *shape)
        matrix = np.full(shape, NO_RATING, np.int8)
        block = levels[rows][:, columns]
        matrix[tuple(np.broadcast_to(place, block.shape) for place in places)] = block
        panels.append(Panel([keys["sample"].names[at] for at in present["sample"].tolist()], matrix, adjective))
    return panels
