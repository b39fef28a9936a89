"""The design table of a study: the attributes of the samples that were rated."""

from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.classes.inputs.design import match
from xlbridge.analyses.classes.inputs.ratings import Ratings
from xlbridge.analyses.rules.inputs.attributes import Attribute, is_described
from xlbridge.analyses.rules.inputs.columns import read_attributes
from xlbridge.core.arrays import Array
from xlbridge.core.text import listed, quoted
from xlbridge.tables.cells import label_key
from xlbridge.tables.table import Table

NO_ROW = -1
_MOST_NAMED = 30


@dataclass(frozen=True, eq=False)
class Design:
    """`places` has each matched sample's place in the attributes' codes, by the key of its name."""

    attributes: list[Attribute]
    places: dict[str, int]
    undesigned: list[str]
    unrated: list[str]
    source: str
    notes: list[str]

    def places_of(self, samples: list[str]) -> Array:
        return np.array([self.places.get(label_key(sample), NO_ROW) for sample in samples], np.intp)

    @property
    def mismatches(self) -> list[str]:
        """A sentence on the samples that are in each table alone."""
        sentences = {
            "Rated but not described in the design table, and so left out of the rules": self.undesigned,
            "In the design table but not among the ratings": self.unrated,
        }
        return [
            f"{text}: {listed(list(map(quoted, names)), _MOST_NAMED)}." for text, names in sentences.items() if names
        ]


def read_design(table: Table, ratings: Ratings, bins: int | None) -> Design:
    rated = {label_key(sample): sample for panel in ratings.panels for sample in panel.samples}
    matched = match(table, rated.values())
    if not matched.rows or (len(matched.rows) == 1 and matched.undesigned):
        raise matched.undesigned_error()
    notes = list(matched.table.notes)
    if matched.others:
        notes.append(
            f"Left out of the design as not being attributes: {listed([each.title for each in matched.others])}."
        )
    # Whether a column is a label shows in the whole table, even if few of its samples were rated.
    attributes, _ = read_attributes(matched.table, matched.columns, bins, notes)
    # A row with only a name describes nothing, and as a value of every attribute it would confound them all.
    is_filled = is_described(attributes)
    described = {key: row for key, row in matched.rows.items() if is_filled[row]}
    if not described:
        raise table.origin.error("the rated samples' rows of the design table are empty; fill in their attributes")
    rows = np.array(list(described.values()))
    return Design(
        [attribute.keep(rows) for attribute in attributes],
        {key: place for place, key in enumerate(described)},
        [sample for key, sample in rated.items() if key not in described],
        matched.unrated,
        ", ".join(filter(None, [table.origin.file, matched.table.source])),
        notes,
    )
