"""Match a design table to the rated samples, so that those with the same design can pool their ratings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from xlbridge.analyses.classes.inputs.ratings import Ratings
from xlbridge.core.errors import InputError
from xlbridge.core.text import counted, listed, quoted
from xlbridge.tables.categories import categorise
from xlbridge.tables.cells import EMPTY, factorise, label_key
from xlbridge.tables.labels import has_categories, is_remarks, keyed
from xlbridge.tables.table import Column, Table


@dataclass(frozen=True, eq=False)
class Match:
    """`rows` has the row of `table` for each rated sample that has one, by the key of its name.

    `columns` may be attributes; `others` are headed as something else. `undesigned` are the rated samples that have
    no row, and `unrated` the rows that have no ratings.
    """

    table: Table
    rows: dict[str, int]
    columns: list[Column]
    others: list[Column]
    undesigned: list[str]
    unrated: list[str]

    def undesigned_error(self) -> InputError:
        return self.table.origin.error(
            f"the design table has no row for {listed(list(map(quoted, self.undesigned)))}; "
            "add one, or spell the samples alike in both tables"
        )


def match(design: Table, samples: Iterable[str]) -> Match:
    """Find each sample's row by its name."""
    rated = {label_key(sample): sample for sample in samples}
    found = keyed(design, rated, "sample", "sample", "the design table")
    design, rows = found.table, found.rows
    columns = [column for column in design.columns if column is not found.key]
    others = [column for column in columns if _is_no_attribute(design, column)]
    return Match(
        design,
        {key: rows[key] for key in rated if key in rows},
        [column for column in columns if column not in others],
        others,
        [sample for key, sample in rated.items() if key not in rows],
        [name for name in found.names if label_key(name) not in rated],
    )


def with_design(ratings: Ratings, design: Table) -> Ratings:
    """Give each panel its equivalence classes: the samples whose attributes are all the same."""
    matched = match(design, (sample for panel in ratings.panels for sample in panel.samples))
    if matched.undesigned:
        raise matched.undesigned_error()
    if not matched.columns:
        raise design.origin.error("the design table has no attributes; give it a column for each, beside the samples")
    values = {column: _values(column) for column in matched.columns}
    # Text that differs in every row is a second name, and would keep every sample from pooling.
    shared = {column: each for column, each in values.items() if len(set(each)) < len(each) or not column.is_text}
    values = shared or values
    designs = list(zip(*values.values(), strict=True))
    panels = [
        replace(panel, groups=factorise([designs[matched.rows[label_key(sample)]] for sample in panel.samples])[0])
        for panel in ratings.panels
    ]
    distinct = len({designs[row] for row in matched.rows.values()})
    sharing = f"{len(matched.rows):,} samples share {counted(distinct, 'design')}"
    sharing += f" (by {listed([column.title for column in values], 12)})"
    notes = [
        f"{sharing}; under variable precision, those with the same one pool their ratings."
        if distinct < len(matched.rows)
        else "No two samples have the same design, so no ratings were pooled."
    ]
    if matched.unrated:
        notes.append(f"In the design table but not among the ratings: {listed(list(map(quoted, matched.unrated)))}.")
    return replace(ratings, panels=panels, notes=ratings.notes + notes)


def _is_no_attribute(design: Table, column: Column) -> bool:
    """A column of a few words or codes is an attribute, even under a header such as 'Class' or 'Label'."""
    is_headed_so = design.role(column) in ("sample", "label", "summary")
    return is_remarks(design, column) or (is_headed_so and not has_categories(column.keep(column.cells.kinds != EMPTY)))


def _values(column: Column) -> list[int]:
    column.labels("sample's attribute")  # refuses an empty cell
    return list(categorise(column, "")[0].tolist())
