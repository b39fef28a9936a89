"""The input of the formula QUANTIFICATION_I: a design, and its samples' ratings within it or beside it."""

import numpy as np

from xlbridge.analyses.rules.inputs.attributes import Attribute, is_described
from xlbridge.analyses.rules.inputs.columns import find_decision, read_attributes
from xlbridge.core.arrays import Array
from xlbridge.core.text import counted, listed, quoted
from xlbridge.formats.ranges import Range
from xlbridge.formats.source import Source
from xlbridge.tables.aliases import STATISTICS, role_of
from xlbridge.tables.cells import label_key
from xlbridge.tables.first_row import with_true_header
from xlbridge.tables.statistics import may_be_summary
from xlbridge.tables.summaries import summary_lines
from xlbridge.tables.table import Column, Table


def read(cells: Range, ratings: Range | None, bins: int | None) -> tuple[list[Attribute], Array]:
    """The attributes and the mean ratings of the samples that have both."""
    design = with_true_header(Source(cells).table(bool, "a design"))
    if len(design.rows) < 2:
        raise cells.origin.error("the design has fewer than two samples; give a header, and under it a row a sample")
    rated = [_within(design)] if ratings is None else _beside(design, cells, ratings)
    attributes, labels = read_attributes(design, [each for each in design.columns if each not in rated], bins, [])
    means = _means(_without_names(rated, labels), len(design.rows))
    is_rated = np.isfinite(means) & is_described(attributes)
    if is_rated.sum() < 2:
        raise cells.origin.error("fewer than two samples have a rating; give one for each row of the design")
    return [attribute.keep(is_rated) for attribute in attributes], means[is_rated]


def _within(design: Table) -> Column:
    """The design's own column of ratings: the only one that is headed so, or else the last."""
    headed = [
        each for each in design.columns if design.role(each) == "rating" or role_of(each.name, STATISTICS) == "mean"
    ]
    return headed[0] if len(headed) == 1 and not headed[0].is_text else find_decision(design, None, [])


def _beside(design: Table, cells: Range, ratings: Range) -> list[Column]:
    """The ratings of the design's samples. The two ranges match row for row, with or without the ratings' header."""
    missing = len(cells.rows) - len(ratings.rows)
    if missing not in (0, design.rows[0] - cells.top):
        raise ratings.origin.error(
            f"the ratings have {counted(len(ratings.rows), 'row')} and the design has {len(cells.rows):,}; "
            "give ranges of the same rows"
        )
    whole = ratings.grid()
    grid = whole.keep(design.rows - cells.top - missing)
    has_header = design.header is not None and not missing
    names = whole.cells[design.header_row - cells.top].texts() if has_header else [""] * len(grid.columns)
    return [
        Column(name, "", int(position), grid.cells[:, at], grid.rows, grid.origin)
        for at, (name, position) in enumerate(zip(names, grid.columns, strict=True))
    ]


def _without_names(columns: list[Column], labels: list[Column]) -> list[Column]:
    """The ratings less the samples' names, which may be numbers. They must be in the design's order."""
    own = [list(map(label_key, each.cells.texts())) for each in labels]
    kept = []
    for column in columns:
        names = list(map(label_key, column.cells.texts()))
        alike = [each for each in own if len(columns) > 1 and sorted(each) == sorted(names)]
        if alike and names not in alike:
            at = next(at for at, name in enumerate(names) if name != alike[0][at])
            raise column.error(at, f"is not the design's {quoted(alike[0][at])}; sort the two tables alike")
        if not alike and role_of(column.name) not in ("sample", "label"):
            kept.append(column)
    return kept


def _means(columns: list[Column], size: int) -> Array:
    """Each row's mean rating. A column such as 'Total' beside the raters' is none of them."""
    if len(columns) > 1 and all(may_be_summary(column.name) for column in columns):
        titles = listed([column.title for column in columns])
        raise columns[0].origin.error(f"the ratings are headed {titles}; give only the column of means")
    columns = sorted(columns, key=lambda column: may_be_summary(column.name))  # so that any of them counts as last
    numbers = np.array([column.numbers("a rating") for column in columns]).reshape(len(columns), size)
    numbers = np.delete(numbers, summary_lines([column.name for column in columns], numbers, lambda _: False), axis=0)
    return np.asarray(np.ma.masked_invalid(numbers).mean(axis=0).filled(np.nan))
