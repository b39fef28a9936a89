"""The checked input of a ranking."""

from dataclasses import dataclass, field

from xlbridge.analyses.rank.input.names import Names
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.analyses.rank.maths.model import Covariates
from xlbridge.core.arrays import Array
from xlbridge.tables.column import Column
from xlbridge.tables.reading import Reading
from xlbridge.tables.table import Table


@dataclass(frozen=True, eq=False)
class Study:
    """`raters` is None if the table names none. `kept` marks the rows of `table` that are among the comparisons.

    `groupings` has each comparison's group, by each column that is or may be a cluster.
    """

    comparisons: Comparisons
    items: Names
    raters: Names | None
    reading: Reading
    notes: list[str]
    table: Table
    kept: Array
    item_covariates: Covariates | None = None
    rater_covariates: Covariates | None = None
    groupings: dict[Column, Array] = field(default_factory=dict)
