"""What an analysis tells the detector: the roles that it needs, and what it knows already."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from xlbridge.tables.scale import Scale


@dataclass(frozen=True)
class Schema:
    """`family` is the kind of table, which has a module of that name in `detect`. `holds` says it in words.

    `roles` are those that `--column` may give, and `data` is what the analysis calls each of its other columns.
    A table that `is_a_list` may have only one column, so the spaces in its lines part no cells.
    """

    family: str
    holds: str
    roles: tuple[str, ...]
    data: str
    is_a_list: bool = False


@dataclass(frozen=True)
class Clues:
    """What is known before a table is read.

    `names` are the label keys of the samples or items in another table of the same study. `roles` has the header that
    an option of the analysis gives to a role, `use` the option and the headers that choose its data, and `categories`
    the headers of columns whose numbers are codes. `slopes` has the headers of amounts; it is None for an analysis
    that fits no slopes to attributes. `kept` are those of columns that are data whatever else is.
    `options` are the analysis's other options that bear on the reading, where they were given.
    """

    scale: Scale = field(default_factory=lambda: Scale(1, 5))
    names: Collection[str] = frozenset()
    roles: Mapping[str, str] = field(default_factory=dict)
    use: tuple[str, tuple[str, ...]] | None = None
    categories: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    slopes: tuple[str, ...] | None = None
