"""Match a design table to the rated samples, so that those with the same design can pool their ratings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from xlbridge.analyses.shared.ratings.panel import Ratings
from xlbridge.core.errors import InputError
from xlbridge.core.messages import say, say_counted
from xlbridge.core.text import listed, quoted
from xlbridge.tables.categories import categorise
from xlbridge.tables.cells import factorise, label_key
from xlbridge.tables.table import Table


@dataclass(frozen=True, eq=False)
class Match:
    """`rows` has the row of `table` for each rated sample that has one, by the key of its name.

    `undesigned` are the rated samples that have no row, and `unrated` the rows that have no ratings.
    """

    table: Table
    rows: dict[str, int]
    undesigned: list[str]
    unrated: list[str]

    def undesigned_error(self) -> InputError:
        problem = say("the design table has no row for {samples}", samples=listed(list(map(quoted, self.undesigned))))
        return self.table.origin.error(problem, say("add one"), say("spell the samples alike in both tables"))


def match(design: Table | None, samples: Iterable[str]) -> Match:
    """Find each sample's row by its name."""
    assert design
    rated = {label_key(sample): sample for sample in samples}
    names = design.row_names("sample", rated)
    rows = {label_key(name): row for row, name in enumerate(names)}
    return Match(
        design,
        {key: rows[key] for key in rated if key in rows},
        [sample for key, sample in rated.items() if key not in rows],
        [name for name in names if label_key(name) not in rated],
    )


def pooled(ratings: Ratings, matched: Match) -> Ratings:
    """Give each panel its equivalence classes: the samples whose attributes are all the same."""
    if matched.undesigned:
        raise matched.undesigned_error()
    table = matched.table
    # With nothing but names, each sample is a design of its own.
    attributes = table.data or [
        column for column in table.columns if table.role(column) != "sample" and not table.is_given(column)
    ]
    if not attributes:
        raise table.origin.error(
            say("the design table has no attributes"), say("give it a column for each, beside the samples")
        )
    for column in attributes:
        column.labels()  # refuses an empty cell
    designs = list(zip(*(categorise(column, "")[0].tolist() for column in attributes), strict=True))
    panels = [
        replace(panel, groups=factorise([designs[matched.rows[label_key(sample)]] for sample in panel.samples])[0])
        for panel in ratings.panels
    ]
    distinct = len({designs[row] for row in matched.rows.values()})
    notes = [say("No two samples have the same design, so no ratings were pooled.")]
    if distinct < len(matched.rows):
        notes[0] = say_counted(
            "{samples:,} samples share {n:,} design (by {titles}); under variable precision, "
            "those with the same one pool their ratings.",
            "{samples:,} samples share {n:,} designs (by {titles}); under variable precision, "
            "those with the same one pool their ratings.",
            distinct,
            samples=len(matched.rows),
            titles=listed([column.title for column in attributes], 12),
        )
    if matched.unrated:
        notes.append(
            say(
                "In the design table but not among the ratings: {samples}.",
                samples=listed(list(map(quoted, matched.unrated))),
            )
        )
    return replace(ratings, panels=panels, notes=ratings.notes + notes)
