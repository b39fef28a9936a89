"""What each column is: a number, a date or a category, and how its cells become numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlbridge.analyses.quantile.declaration import CATEGORIES
from xlbridge.analyses.quantile.maths.predictors import Predictors, Term
from xlbridge.core.arrays import Array
from xlbridge.core.numerals import narrow
from xlbridge.tables import dates
from xlbridge.tables.categories import categorise, value_key
from xlbridge.tables.cells import DATE, NUMBER, TEXT
from xlbridge.tables.table import Column
from xlbridge.tables.units import split_unit, without_unit

MISSING = "(missing)"
MOST_LEVELS = 1000
_LARGEST = 1e100
# Such as 1,234: amounts that the reader could not be sure of. As a category they would be nonsense.
_AMOUNT = re.compile(r"[-+(]?[$€£¥₩\\]? ?[-+]?\d[\d,. ]* ?[%$€£円원]?\)?")
_FEW_AMOUNTS = 12  # so few, such as three doses, serve well as categories
_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Variable:
    """`position` is its column on the sheet. A category has `levels`, and an empty cell is the level MISSING.

    `spellings` has the ways in which each level is written, and `unit` is the 'kg' of '72 kg'.

    `is_date` covers times of day and durations too; `is_calendar` does not. `is_plain` says that every cell holds a
    true number or a known level, so that a spreadsheet's arithmetic can take it as it is.
    """

    name: str
    position: int
    levels: tuple[str, ...] = ()
    spellings: tuple[tuple[str, ...], ...] = ()
    unit: str = ""
    is_date: bool = False
    is_calendar: bool = False
    date_order: str | None = None
    is_plain: bool = True

    def encode(self, column: Column) -> Array:
        """The column as `Predictors` holds it."""
        if self.is_date:
            return dates.days(column, self.date_order)[0]
        if not self.levels:
            way_out = f"list the column in {CATEGORIES.flag} if its numbers are labels"
            wanted = f"an amount in {self.unit}" if self.unit else "a number"
            return amounts(column, f"{wanted} like the rest of its column", self.unit, way_out)
        known = {value_key(level): code for code, level in enumerate(self.levels)}
        codes, spellings = categorise(column, MISSING)
        return np.asarray(np.array([known.get(value_key(seen[0]), np.nan) for seen in spellings], float)[codes])


def amounts(column: Column, wanted: str, unit: str, way_out: str = "") -> Array:
    column = without_unit(column, unit) if unit else column
    numbers = column.numbers(wanted, way_out).astype(float, copy=False)
    for at in np.flatnonzero(np.abs(numbers) > _LARGEST)[:1]:
        raise column.error(int(at), "is too large to calculate with; correct it or empty it")
    return numbers


def unit_of(column: Column) -> str:
    """What follows the number, if the column has many different amounts and nearly all its texts are typed so."""
    texts = column.cells.values[column.cells.kinds == TEXT]
    if not any(map(split_unit, texts[:20])) or len(distinct := set(texts)) <= _FEW_AMOUNTS:
        return ""
    ((unit, times),) = Counter(parts[1] for parts in map(split_unit, distinct) if parts).most_common(1)
    return unit if times >= _NEARLY_ALL * len(distinct) else ""


def is_words(column: Column) -> bool:
    """Whether the column is mostly text, and that text is neither dates nor amounts."""
    cells = column.cells
    if not cells.count(TEXT) or dates.holds_dates(column.cells) or unit_of(column):
        return False
    texts = cells.values[cells.kinds == TEXT]
    words = np.mean([not _AMOUNT.fullmatch(narrow(text)) for text in texts[:200]]) * len(texts)
    return bool(words * 2 >= cells.count(TEXT, NUMBER))


def describe(name: str, column: Column, is_category: bool) -> Variable:
    if is_category:
        spellings = list(map(tuple, categorise(column, MISSING)[1]))  # the first is a regression's baseline, as in R
        return Variable(name, column.position, tuple(own[0] for own in spellings), tuple(spellings))
    cells = column.cells
    # A text file's numbers become true ones when a spreadsheet opens it; those in a workbook stay text.
    stays_text = bool(column.origin.sheet) and str in set(map(type, cells.values))
    is_plain = not stays_text and cells.count(NUMBER, DATE) == len(cells)
    if dates.holds_dates(column.cells):
        variable = Variable(name, column.position, is_date=True, is_plain=is_plain)
        return replace(variable, is_calendar=dates.is_calendar(column.cells), date_order=dates.days(column)[1])
    return Variable(name, column.position, unit=unit_of(column), is_plain=is_plain)


def encoded(variables: Sequence[Variable], columns: Sequence[Column | None], rows: int) -> Predictors:
    """A variable with no column is missing in every row."""
    values = np.empty((len(variables), rows))
    for line, variable, column in zip(values, variables, columns, strict=True):
        line[:] = variable.encode(column) if column else np.nan
    return Predictors(values, tuple(len(variable.levels) for variable in variables))


def term_name(variables: Sequence[Variable], term: Term) -> str:
    variable = variables[term.variable]
    return variable.name if term.level is None else f"{variable.name}[{variable.levels[term.level]}]"
