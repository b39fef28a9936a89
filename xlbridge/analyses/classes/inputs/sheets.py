"""Which sheets of a workbook hold ratings, and how several of them make one study."""

from dataclasses import replace

import numpy as np

from xlbridge.analyses.classes.inputs.assembly import Reading
from xlbridge.analyses.classes.inputs.panel import NO_RATING, Panel, is_rating
from xlbridge.analyses.classes.inputs.questions import rating_questions
from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.analyses.classes.inputs.surveys import is_export, read_answers
from xlbridge.core.text import listed, quoted
from xlbridge.tables.addresses import Origin
from xlbridge.tables.aliases import family, role_of
from xlbridge.tables.cells import NUMBER, label_key
from xlbridge.tables.table import Labels, Table


def fits(table: Table, scale: Scale) -> bool:
    """Whether a sheet is meant to hold ratings, however many of them are wrong."""
    if role_of(table.origin.sheet) == "design":
        return False
    named = [column.name for column in table.columns if not table.role(column)]
    if (
        _is_survey(table, scale)
        or (table.find("rating") and table.find("sample"))
        or role_of(family(named) or "") == "rater"
    ):
        return True
    table = read_answers(table if len(table.rows) else table.without_header(), scale)
    columns = [column for column in table.columns if not table.role(column)]
    values = [column.cells for column in columns if not column.is_text and column.cells.count(NUMBER)]
    if len(values) * 2 < len(columns) or not values:
        return False
    numbers = np.concatenate([cells.numbers[cells.kinds == NUMBER] for cells in values[len(values) > 2 :]])
    return len(numbers) > 1 and bool(is_rating(numbers, scale.widened()).mean() > 0.6)


def _is_survey(table: Table, scale: Scale) -> bool:
    """A column of times under some other header may as well start a log."""
    return is_export(table) and bool(table.find("timestamp") or rating_questions(read_answers(table, scale), scale))


def joined(tables: list[Table], readings: list[Reading]) -> list[Panel]:
    """Each sheet is an adjective or, where the adjectives are within the sheets, a rater or a sample."""
    role = readings[0].sheet_role
    by_adjective: dict[str, list[Panel]] = {}
    for table, reading in zip(tables, readings, strict=True):
        for panel in reading.panels:
            name = panel.adjective or table.origin.sheet
            by_adjective.setdefault(name, []).append(replace(panel, adjective=name))
    first, *others = readings
    samples = set(map(label_key, first.panels[0].samples))
    is_one_study = all(
        other.sheet_role == role
        and (set(first.headers) & set(other.headers) or family(first.headers) == family(other.headers) is not None)
        and (role == "sample" or not samples.isdisjoint(map(label_key, other.panels[0].samples)))
        for other in others
    )
    if not is_one_study or (role == "adjective" and any(len(panels) > 1 for panels in by_adjective.values())):
        sheets = listed([quoted(table.origin.sheet) for table in tables])
        raise Origin(tables[0].origin.file).error(
            f"the sheets {sheets} all look like ratings, but not of one study; choose one with --sheet"
        )
    return [_merged(panels, side_by_side=role == "rater") for panels in by_adjective.values()]


def _merged(panels: list[Panel], side_by_side: bool) -> Panel:
    """Panels of different raters go side by side, and those of different samples under each other."""
    samples = Labels.of([sample for panel in panels for sample in panel.samples])
    widths = [panel.levels.shape[1] for panel in panels]
    levels = np.full((len(samples.names), sum(widths) if side_by_side else max(widths)), NO_RATING, np.int8)
    top = left = 0
    for panel, width in zip(panels, widths, strict=True):
        levels[samples.codes[top : top + len(panel.samples)], left : left + width] = panel.levels
        top, left = top + len(panel.samples), left + width * side_by_side
    return Panel(samples.names, levels, panels[0].adjective)
