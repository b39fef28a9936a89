"""A column as a categorical attribute: its values, and whether it is a label or a measurement instead."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from xlbridge.analyses.rules.declaration import MOST_BINS
from xlbridge.core.arrays import Array
from xlbridge.core.numerals import mixes_currencies
from xlbridge.core.text import counted, listed, quoted
from xlbridge.tables.categories import as_number, categorise
from xlbridge.tables.cells import EMPTY, NO_ANSWER, NUMBER, counting_order, label
from xlbridge.tables.table import Column

MISSING = "?"
MOST_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Attribute:
    """`values[codes[i]]` is the i-th sample's. Every value is in use, and their order is not that of the rows."""

    name: str
    values: list[str]
    codes: Array

    def keep(self, samples: Array) -> Self:
        used, codes = np.unique(self.codes[samples], return_inverse=True)
        return type(self)(self.name, [self.values[at] for at in used.tolist()], codes)


def is_described(attributes: list[Attribute]) -> Array:
    """Whether each sample has any value but the missing one. No tick is a design too, as is a lone attribute's '?'."""
    is_known = np.array([np.array(each.values)[each.codes] != MISSING for each in attributes])
    are_ticks = any(len(each.values) == 2 and MISSING in each.values for each in attributes)
    return np.asarray(is_known.any(axis=0) | are_ticks | (len(attributes) == 1))


def categories(column: Column, notes: list[str]) -> Attribute:
    """Each distinct cell is a value. An empty one is the value '?'."""
    codes, spellings = categorise(column, MISSING, counting_order)
    is_mixed = mixes_currencies(seen[0] for seen in spellings)
    words = [[number] if not is_mixed and (number := as_number(seen[0])) else seen for seen in spellings]
    if mixed := [" and ".join(map(quoted, sorted(seen))) for seen in words if len(seen) > 1]:
        notes.append(f"In {column.title}, these spellings were taken as one value: {listed(mixed, 4)}.")
    return Attribute(column.heading, [seen[0] for seen in words], codes)


def is_measurement(column: Column) -> bool:
    """Whether a column has too many different numbers for them to be the levels of a design."""
    numbers = column.cells.numbers[column.cells.kinds == NUMBER]
    if len(numbers) * 2 <= len(column.cells) - column.cells.count(EMPTY, NO_ANSWER):
        return False
    distinct, few = len(set(numbers.tolist())), 6 if (numbers == np.trunc(numbers)).all() else 4
    return distinct > MOST_LEVELS or distinct > max(few, len(numbers) / 2)


def in_intervals(column: Column, bins: int | None, notes: list[str]) -> Attribute:
    """A measurement, cut into intervals that are as equally filled as its ties allow."""
    is_known = np.array([text != MISSING for text in column.cells.texts()])
    numbers = np.full(len(is_known), np.nan)
    numbers[is_known] = column.keep(is_known).numbers()
    is_known = ~np.isnan(numbers)
    distinct, which, times = np.unique(numbers[is_known], return_inverse=True, return_counts=True)
    if bins is None:
        may_be_codes = len(distinct) <= min(MOST_BINS, len(which) / 2)
        as_codes = f" (or {len(distinct)} if they are codes)" if may_be_codes else ""
        raise column.origin.error(
            f"the column {column.title} is continuous, with {len(distinct):,} different numbers from "
            f"{label(float(distinct[0]))} to {label(float(distinct[-1]))}; "
            f"set --bins to the number of intervals to cut it into, such as 3{as_codes}"
        )
    stops = _stops(np.cumsum(times), bins)
    names = _short_names(distinct.tolist())
    ends = ((names[start], names[stop - 1]) for start, stop in pairwise([0, *stops.tolist()]))
    values = [low if low == high else f"{low} to {high}" for low, high in ends]
    notes.append(f"{quoted(column.heading)} was cut into {counted(len(values), 'interval')}: {listed(values)}.")
    codes = np.full(len(numbers), len(values))
    codes[is_known] = np.searchsorted(stops, which, side="right")
    return Attribute(column.heading, values + [MISSING] * (not is_known.all()), codes)


def _short_names(numbers: list[float]) -> list[str]:
    """Calculated numbers have 15 digits. Six decimals will do, or as many more as tell them apart."""
    for decimals in range(6, 15):
        if len(set(rounded := [round(number, decimals) for number in numbers])) == len(numbers):
            return list(map(label, rounded))
    return list(map(label, numbers))


def _stops(up_to: Array, bins: int) -> Array:
    """Where each interval ends among the distinct numbers. Each takes its share of the samples that are left."""
    stops = [0]
    for left in range(min(bins, len(up_to)), 0, -1):
        done = up_to[stops[-1] - 1] if stops[-1] else 0
        possible = up_to[stops[-1] : len(up_to) - left + 1]
        stops.append(stops[-1] + 1 + int(np.abs((possible - done) * left - (up_to[-1] - done)).argmin()))
    return np.array(stops[1:])
