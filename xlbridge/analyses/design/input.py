"""The input of a study's design: the attributes with their levels, what cannot be made, and the adjectives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.design import declaration as declared
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core.arrays import Array, text_column
from xlbridge.core.errors import InputError
from xlbridge.core.messages import say, say_later
from xlbridge.core.text import listed, quoted
from xlbridge.tables.categories import as_number, value_key
from xlbridge.tables.cells import EMPTY, label
from xlbridge.tables.column import Column
from xlbridge.tables.names import loose_key
from xlbridge.tables.reading import Reading
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table

MOST_ATTRIBUTES, MOST_LEVELS, MOST_ADJECTIVES = 50, 20, 100
_DASHES = frozenset("-–—―ー－")
_AND, _EQUALS = re.compile("[&＆]"), re.compile("[=＝]")

Cell = tuple[Column, int]


@dataclass(frozen=True)
class Factor:
    """An attribute, with its levels in the user's order."""

    name: str
    levels: list[str]

    @property
    def values(self) -> Array:
        """The levels as numbers, if they all are."""
        if all(as_number(level) == level for level in self.levels):
            numbers = np.array(self.levels, float)
            return numbers.astype(int) if all(map(float.is_integer, numbers)) else numbers
        return text_column(self.levels)


@dataclass(frozen=True, eq=False)
class Brief:
    """Each of the `impossible` combinations has the place of a level by the place of its attribute."""

    factors: list[Factor]
    impossible: list[dict[int, int]]
    adjectives: list[str]
    reading: Reading
    notes: list[str]

    @property
    def sizes(self) -> list[int]:
        return [len(factor.levels) for factor in self.factors]


def read(reader: Reader) -> Brief:
    (table,) = reader.main(declared.SCHEMA, Clues())
    lists = _by_rows(table) if table.find("attribute") else _by_columns(table)
    if len(lists) > MOST_ATTRIBUTES:
        problem = say("there are {size:,} attributes, which is over the limit", size=len(lists))
        raise table.origin.error(problem, say("keep at most {most} of them", most=MOST_ATTRIBUTES))
    found = [Factor(name, _levels(name, cells)) for name, cells in lists.items()]
    factors = [factor for factor in found if len(factor.levels) > 1]
    if len(factors) < 2:
        raise table.origin.error(
            say("the table has fewer than two attributes with two or more levels"),
            say("give it a column for each attribute, with its name on top and its levels below"),
        )
    if any(loose_key(factor.name) == "sample" for factor in factors):
        raise table.origin.error(
            say("an attribute is called 'sample', as the column of the samples' names is"), say("rename it")
        )
    impossible = [_combination(text, factors) for text in reader.options.get(declared.IMPOSSIBLE) or ()]
    adjectives = _adjectives(table, reader.options.get(declared.ADJECTIVES))
    reading, notes = reader.finish({"attribute": [factor.name for factor in factors], "adjective": adjectives})
    if fixed := [quoted(factor.name) for factor in found if factor not in factors]:
        notes.append(say("Left out for having fewer than two levels: {attributes}.", attributes=listed(fixed)))
    if table.find("adjective") and reader.options.get(declared.ADJECTIVES):
        notes.append(say("The table's own adjectives were not used, as {--adjectives} names others."))
    return Brief(factors, impossible, adjectives, reading, notes)


def _filled(column: Column) -> list[Cell]:
    column.refuse_error_cells()
    return [(column, at) for at in np.flatnonzero(column.cells.kinds != EMPTY).tolist()]


def _text(cell: Cell) -> str:
    column, at = cell
    return label(column.cells.values[at])


def _by_columns(table: Table) -> dict[str, list[Cell]]:
    lists: dict[str, list[Cell]] = {}
    for column in table.data:
        if not column.name:
            raise table.header_error(
                column, say_later("{cell} has no attribute's name"), say("type one above the levels")
            )
        if loose_key(column.name) in map(loose_key, lists):
            raise table.origin.error(
                say("two columns are headed {title}", title=column.title), say("give each its own name")
            )
        lists[column.name] = _filled(column)
    return lists


def _by_rows(table: Table) -> dict[str, list[Cell]]:
    """A row with no name, or with a name that came before, has more levels of that attribute."""
    names = table.find("attribute")
    assert names
    names.refuse_error_cells()
    owners: list[str] = []
    spellings: dict[str, str] = {}
    for at, text in enumerate(names.cells.texts()):
        if not text and not owners:
            raise names.error(at, say_later("{cell} has no attribute's name"), say("type one beside the levels"))
        owners.append(spellings.setdefault(loose_key(text), text) if text else owners[-1])
    lists: dict[str, list[Cell]] = {name: [] for name in owners}
    cells = [cell for column in table.data for cell in _filled(column)]
    for column, at in sorted(cells, key=lambda cell: cell[1]):
        lists[owners[at]].append((column, at))
    return lists


def _levels(name: str, cells: Sequence[Cell]) -> list[str]:
    """A dash pads a short list, unless it stands against a plus. Levels must differ as the Kansei study sees them."""
    has_plus = not {"+", "＋"}.isdisjoint(map(_text, cells))
    cells = [cell for cell in cells if has_plus or _text(cell) not in _DASHES]
    levels: dict[str, str] = {}
    for cell in cells:
        column, at = cell
        if value_key(_text(cell)) in levels:
            problem = say_later("{cell} holds {value}, which is a level of {name} already", name=quoted(name))
            raise column.error(at, problem, say("list each level once"))
        if len(levels) == MOST_LEVELS:
            problem = say_later(
                "{cell} takes {name} over the limit of {most} levels", name=quoted(name), most=MOST_LEVELS
            )
            raise column.error(at, problem, say("keep the levels that matter most"))
        levels[value_key(_text(cell))] = _text(cell)
    return list(levels.values())


def _combination(text: str, factors: Sequence[Factor]) -> dict[int, int]:
    """Levels with & between them. A level's own name may hold an & too, so the longest reading is tried first."""
    parts, found = _AND.split(text), dict[int, int]()
    while parts:
        runs = ((size, _meant("&".join(parts[:size]), factors)) for size in range(len(parts), 0, -1))
        size, meant = next((run for run in runs if run[1]), (1, []))
        if len(meant) != 1:
            raise _unknown_level(parts[0].strip(), [factors[at] for at, _ in meant], factors)
        ((attribute, level),), parts = meant, parts[size:]
        if attribute in found:
            raise InputError(
                say(
                    "{--impossible} has two levels of {name} in {text}",
                    name=quoted(factors[attribute].name),
                    text=quoted(text),
                ),
                say("put a semicolon between two combinations"),
            )
        found[attribute] = level
    if len(found) < 2:
        raise InputError(
            say("{--impossible} has {text} alone, which is no combination", text=quoted(text)),
            say("join its levels with &"),
            say("remove that level from the table"),
        )
    return found


def _meant(text: str, factors: Sequence[Factor]) -> list[tuple[int, int]]:
    """The levels that 'Body=glass', or just 'glass', may be."""
    readings = [("", text), *((text[: mark.start()], text[mark.end() :]) for mark in _EQUALS.finditer(text))]
    return [
        (at, place)
        for name, wanted in readings
        for at, factor in enumerate(factors)
        if loose_key(name) in ("", loose_key(factor.name))
        for place, level in enumerate(factor.levels)
        if value_key(level) == value_key(wanted.strip())
    ]


def _unknown_level(text: str, owners: Sequence[Factor], factors: Sequence[Factor]) -> InputError:
    if owners:
        return InputError(
            say("{--impossible} names {text}, which several attributes have", text=quoted(text)),
            *(say("write {level}", level=quoted(f"{owner.name}={text}")) for owner in owners[:3]),
        )
    named = next((each for each in factors if loose_key(each.name) == loose_key(_EQUALS.split(text)[0])), factors[0])
    examples = [quoted(f"{named.name}={level}") for level in named.levels]
    return InputError(
        say("{--impossible} names {text}, which is no level of an attribute", text=quoted(text)),
        say("write it like {examples}", examples=listed(examples, 6, "or")),
    )


def _adjectives(table: Table, given: Sequence[str] | None) -> list[str]:
    own = [_text(cell) for column in table.with_role("adjective") for cell in _filled(column)]
    adjectives = list(given or own)
    if len(adjectives) > MOST_ADJECTIVES:
        problem = say("there are {size:,} adjectives, which is over the limit", size=len(adjectives))
        raise InputError(problem, say("keep at most {most} of them", most=MOST_ADJECTIVES))
    keys = list(map(loose_key, adjectives))
    if twice := next((name for at, name in enumerate(adjectives) if keys[at] in keys[:at]), None):
        raise InputError(say("the adjective {name} comes twice", name=quoted(twice)), say("list each once"))
    return adjectives
