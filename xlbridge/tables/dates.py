"""Dates and times as numbers: days, counted as a spreadsheet counts them."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from math import isnan
from typing import NamedTuple

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.numerals import narrow
from xlbridge.tables.cells import DATE, NUMBER, TEXT, factorise
from xlbridge.tables.table import Column

_DAY_ZERO = datetime(1899, 12, 30)
_DAY = timedelta(days=1)
_SAMPLE = 50
_FIRST_YEAR_OF_LAST_CENTURY = 30  # as in Excel, 29 is 2029 and 30 is 1930

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)\.?"
)
_WEEKDAY = re.compile(r"^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b|\([月火水木金土日월화수목금토일]\)$")
_CLOCK = re.compile(
    r"(?:^|[ t])(?P<before>午前|午後|오전|오후)? ?(?P<hours>\d{1,3}):(?P<minutes>[0-5]\d)"
    r"(?::(?P<seconds>[0-5]\d(?:\.\d+)?))? ?(?P<after>[ap]\.?m\.?|午前|午後|오전|오후)?"
    r" ?(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[+-][\d:]+)?$"
)
_NTH = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>(?:1[6-9]|2[01])\d\d)"
_FORMS = tuple(
    map(
        re.compile,
        (
            r"(?P<y>\d{4})[-/.年년] ?(?P<m>\d\d?)[-/.月월] ?(?P<d>\d\d?)[.日일]?",
            rf"{_NTH}[-/ ]?{_MONTH}[-/, ]*(?P<y>\d\d|\d{{4}})",
            rf"{_MONTH}[- ]?{_NTH}[-, ]+(?P<y>\d\d|\d{{4}})",
            rf"{_YEAR}[-/](?P<m>\d\d)",
            rf"{_YEAR}[年년] ?(?P<m>\d\d?)[月월]",
            rf"(?P<m>\d\d?)[-/]{_YEAR}",
            rf"{_MONTH}[-, ]*{_YEAR}",
            rf"{_MONTH}-(?P<y>\d\d)",
        ),
    )
)
_IN_ANY_ORDER = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d\d|\d{4})")
_ORDERS = ("dmy", "mdy", "ymd")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")


class _Typed(NamedTuple):
    """A date's three numbers, and the time of day in days. `order` is None where the text does not show it."""

    parts: tuple[int, ...]
    order: str | None
    clock: float

    def days(self, order: str) -> float:
        """NaN if there is no such date."""
        return self.clock + (_day(self.parts, self.order or order) if self.parts else 0)

    @property
    def orders(self) -> list[str]:
        """Those in which it is a date."""
        return [order for order in _ORDERS if not isnan(self.days(order))]


def holds_dates(column: Column) -> bool:
    """Whether most of the column is dates or times, stored as such or typed."""
    cells = column.cells
    texts = cells.values[cells.kinds == TEXT]
    sample = texts[:: len(texts) // _SAMPLE + 1]
    typed = sum(bool((found := _read(text)) and found.orders and not _is_season(text)) for text in sample)
    return (cells.count(DATE) + typed * len(texts) / max(len(sample), 1)) * 2 > cells.count(DATE, TEXT, NUMBER)


def is_calendar(column: Column) -> bool:
    """Whether a column that `holds_dates` has days of the calendar, rather than times of day or durations."""
    first = column.cells.values[np.isin(column.cells.kinds, (DATE, TEXT)).argmax()]
    return bool((found := _read(first)) and found.parts) if isinstance(first, str) else isinstance(first, date)


def days(column: Column, known_order: str | None = None) -> tuple[Array, str | None]:
    """The column as numbers, and the order of day, month and year in 01/02/24, if the column or the caller knows."""
    at = np.flatnonzero(np.isin(column.cells.kinds, (DATE, TEXT)))
    codes, values = factorise(column.cells.values[at].tolist())
    typed = [_read(value) if isinstance(value, str) else None for value in values]
    unsure = {code: each for code, each in enumerate(typed) if each and not each.order and each.orders}
    orders = _likely_orders(list(unsure.values()))
    order = orders[0] if len(orders) == 1 else known_order if known_order in orders else None
    first = int(at[(codes == min(unsure)).argmax()]) if unsure else 0
    if unsure and not order:
        other = "month" if "mdy" in orders else "year"
        raise column.error(first, f"could have its day or its {other} first; write the dates as 2024-02-01")
    if _is_half_converted(values, list(unsure.values())):
        raise column.error(
            first, "stayed text, so the true dates in its column may have day and month swapped; import them again"
        )
    numbers = column.cells.numbers.astype(float)
    numbers[at] = _numbers(values, typed, order or "ymd")[codes]
    for bad in np.flatnonzero(np.isnan(numbers) & (column.cells.kinds > NUMBER))[:1]:
        column.keep(slice(bad, bad + 1)).numbers("a date or time like the rest of its column")
    return numbers, order


def in_time_order(column: Column) -> Array | None:
    """Numbers in the order of time. None if a cell has no time, or if that order depends on what 3/4/26 means."""
    if column.cells.count(NUMBER) == len(column.cells):
        return column.cells.numbers
    codes, values = factorise(column.cells.values.tolist())
    typed = [_read(value) if isinstance(value, str) else None for value in values]
    readings = [_numbers(values, typed, order) for order in ("dmy", "mdy")]
    ranks = [np.unique(numbers, return_inverse=True)[1] for numbers in readings if not np.isnan(numbers).any()]
    return ranks[0][codes] if ranks and (ranks[0] == ranks[-1]).all() else None


def as_date(number: float) -> str:
    moment = _DAY_ZERO + timedelta(seconds=round(number * _DAY.total_seconds()))
    return moment.isoformat(" ").removesuffix(":00").removesuffix(" 00:00")


def as_clock(number: float) -> str:
    minutes, seconds = divmod(round(number * _DAY.total_seconds(), 3), 60)
    return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".rstrip("0").removesuffix(".")


def _numbers(values: Sequence[object], typed: Sequence[_Typed | None], order: str) -> Array:
    return np.array([each.days(order) if each else _stored(value) for each, value in zip(typed, values, strict=True)])


def _read(text: str) -> _Typed | None:
    text, clock = narrow(text).lower(), 0.0
    if found := _CLOCK.search(text):
        hours, half = int(found["hours"]), found["before"] or found["after"]
        if hours > 24 and not found["seconds"]:  # 59:30 may be minutes and seconds
            return None
        hours = hours % 12 + 12 * (half[0] == "p" or half[1] in "後후") if half else hours
        clock = (hours * 3600 + int(found["minutes"]) * 60 + float(found["seconds"] or 0)) / _DAY.total_seconds()
        if not (text := text[: found.start()]):
            return _Typed((), "ymd", clock)
    text = _WEEKDAY.sub("", text.strip(", ")).strip(", ")
    if found := _IN_ANY_ORDER.fullmatch(text):
        return _Typed((int(found[1]), int(found[3]), int(found[4])), None, clock)
    for form in _FORMS:
        if found := form.fullmatch(text):
            parts = found.groupdict()
            month = _MONTHS.index(parts["name"][:3]) + 1 if "name" in parts else int(parts["m"])
            return _Typed((int(parts["y"]), month, int(parts.get("d", 1))), "ymd", clock)
    return None


@lru_cache(maxsize=100_000)
def _day(parts: tuple[int, ...], order: str) -> float:
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    if year < 100:
        year += 1900 if year >= _FIRST_YEAR_OF_LAST_CENTURY else 2000
    try:
        return (datetime(year, month, day) - _DAY_ZERO).days
    except ValueError:
        return np.nan


def _is_half_converted(values: Sequence[object], typed: Sequence[_Typed]) -> bool:
    """A spreadsheet of another country turns 01/02/2024 into the wrong date, and leaves 13/02/2024 as text."""
    stored = [value.day for value in values if isinstance(value, date)]
    return len(stored) > 5 and max(stored) <= 12 < min((max(each.parts[:2]) for each in typed), default=0)


def _is_season(text: str) -> bool:
    """Such as 2010-11."""
    return bool((found := _SEASON.fullmatch(text)) and int(found[1]) + 1 == int(found[2]))


def _likely_orders(typed: Sequence[_Typed]) -> list[str]:
    """The orders that make the most of them dates."""
    fitting = [each.orders for each in typed]
    counts = {order: sum(order in own for own in fitting) for order in _ORDERS}
    orders = [order for order in _ORDERS if counts[order] == max(counts.values())]
    if orders == ["dmy", "ymd"]:  # 25/01/23 is either, but a column has many more days of the month than years
        firsts, lasts = (len({each.parts[end] for each in typed}) for end in (0, 2))
        if max(firsts, lasts) > 2 * min(firsts, lasts) + 10:
            return ["dmy" if firsts > lasts else "ymd"]
    return orders


def _stored(value: object) -> float:
    if isinstance(value, time):
        value = datetime.combine(_DAY_ZERO, value)
    elif isinstance(value, date) and not isinstance(value, datetime):
        value = datetime.combine(value, time())
    if isinstance(value, datetime):
        value = datetime.combine(value.date(), value.time()) - _DAY_ZERO
    return value / _DAY if isinstance(value, timedelta) else np.nan
