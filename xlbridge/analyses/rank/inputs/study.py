"""The checked input of a ranking."""

from dataclasses import dataclass, field

from xlbridge.analyses.rank.inputs.names import Names
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.analyses.rank.maths.model import Covariates
from xlbridge.tables.table import Table


@dataclass(frozen=True, eq=False)
class Study:
    """`raters` is None if the table names none. `places` says where the covariates were read."""

    comparisons: Comparisons
    items: Names
    raters: Names | None
    layout: str
    table: Table
    notes: list[str]
    item_covariates: Covariates | None = None
    rater_covariates: Covariates | None = None
    places: dict[str, str | None] = field(default_factory=dict)
