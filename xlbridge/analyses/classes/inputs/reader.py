"""The input of decision classes: from a source to checked ratings."""

import numpy as np

from xlbridge.analyses.classes.declaration import DESIGN
from xlbridge.analyses.classes.inputs.assembly import Reading, read_ratings
from xlbridge.analyses.classes.inputs.design import with_design
from xlbridge.analyses.classes.inputs.layouts import Hints
from xlbridge.analyses.classes.inputs.panel import NO_RATING, Panel, to_levels
from xlbridge.analyses.classes.inputs.ratings import Ratings
from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.analyses.classes.inputs.sheets import fits, joined
from xlbridge.core.arrays import Array
from xlbridge.core.errors import InputError
from xlbridge.core.text import counted
from xlbridge.formats.frames import number_array
from xlbridge.formats.source import Source
from xlbridge.tables.addresses import Origin
from xlbridge.tables.cells import label
from xlbridge.tables.table import Labels


def read(source: Source, scale: Scale, hints: Hints, design: object, *, pools: bool, is_assumed: bool) -> Ratings:
    """`pools` says that the method uses the design, and `is_assumed` that the ratings must bear the scale out."""
    design_table = source.second_table(design, DESIGN.flag)
    ratings = _ratings(source, scale, hints)
    if is_assumed:
        _check_top(ratings, scale)
    if design_table and pools:
        return with_design(ratings, design_table)
    if design_table:
        ratings.notes.append("The design table was not used: only the variable-precision method pools ratings.")
    return ratings


def _ratings(source: Source, scale: Scale, hints: Hints) -> Ratings:
    if (numbers := number_array(source.data)) is not None:
        tables, readings = [], [_read_numbers(numbers, scale, hints.raters_in)]
    else:
        tables = source.tables(lambda table: fits(table, scale), "ratings")
        readings = [read_ratings(table, scale, hints) for table in tables]
    panels = joined(tables, readings) if len(tables) > 1 else readings[0].panels
    origin = tables[0].origin if tables else Origin()
    if all((panel.levels == NO_RATING).all() for panel in panels):
        raise origin.error("every rating is empty; give numbers, with a row a sample and a column a rater")
    notes = [note for table in tables for note in table.notes] + [
        note for reading in readings for note in reading.notes
    ]
    if empty := sum(reading.empty for reading in readings):
        notes.append(f"{counted(empty, 'empty rating')} {'was' if empty == 1 else 'were'} left out.")
    layout = readings[0].layout + f", each sheet one {readings[0].sheet_role}" * (len(tables) > 1)
    ranges = [table.source for table in tables if table.source]
    return Ratings(panels, origin.file, ranges, layout, list(dict.fromkeys(notes)))


def _read_numbers(numbers: Array, scale: Scale, raters_in: str | None) -> Reading:
    """An array is ratings only."""
    rows = np.atleast_2d(numbers)

    def error(at: int, problem: str) -> InputError:
        row, column = divmod(at, rows.shape[1])
        return Origin().cell_error(row, column, f"holds {label(rows[row, column].item())}, which {problem}")

    levels = to_levels(rows, scale, error)
    if raters_in == "rows" and numbers.ndim == 2:
        levels = levels.T
    panel = Panel(Labels.numbered(len(levels)).names, levels)
    return Reading([panel], f"raters in {raters_in or 'columns'}", int(np.count_nonzero(levels == NO_RATING)), [], [])


def _check_top(ratings: Ratings, scale: Scale) -> None:
    """A 4-point survey read as a 5-point one would make 3 the middle, and every class wrong."""
    if any(panel.levels.max() == scale.points - 1 for panel in ratings.panels):
        return
    if ratings.file:
        raise Origin(ratings.file).error(
            "no rating is a 5, so the scale may have 3 or 4 points; set --scale to the number that it has, such as 5"
        )
    ratings.notes.append("No rating is a 5. If the scale has fewer points, give it as scale.")
