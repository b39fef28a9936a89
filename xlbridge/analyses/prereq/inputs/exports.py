"""The score columns of quiz exports: Google Forms, Microsoft Forms and Moodle."""

import re
from dataclasses import dataclass

import numpy as np

from xlbridge.analyses.prereq.inputs.scores import Points
from xlbridge.tables.table import Column, Table

GOOGLE, MICROSOFT, MOODLE = "Google Forms", "Microsoft Forms", "Moodle"

_GOOGLE = re.compile(r"(?P<item>.*\S)\s*\[(?P<word>[^\[\]]+)\]", re.DOTALL)
_MICROSOFT = re.compile(r"(?P<word>\w+) [-–] (?P<item>.+)", re.DOTALL)
_MOODLE = re.compile(r".*\d /\d+[.,]\d+")
_NUMBER = r"(\d+(?:[.,]\d+)?)"
_UNIT = r"(?:points?|pts?|marks?|点|점)"
_MAXIMUM = re.compile(
    rf"\s/{_NUMBER}$|\s*[(\[（](?:(?:/|max\.?:?|out of)\s*{_NUMBER}\s*{_UNIT}?|{_NUMBER}\s*{_UNIT})[)\]）]$",
    re.IGNORECASE,
)
_UNIT_MAXIMUM = re.compile(rf"(?:0 ?(?:-|~|to|\.\.)|/|max\.?:?|out of) ?{_NUMBER}|{_NUMBER} ?{_UNIT}", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Item:
    """A column of scores. `maximum` is NaN if the header gives none, and `answer` holds what the students wrote."""

    name: str
    points: Points
    maximum: float = np.nan
    answer: Column | None = None

    @classmethod
    def of(cls, column: Column) -> "Item":
        """A header may end in its maximum, as in `Q. 1 /2.00` and `Essay (5 points)`, or have it under it."""
        points, found = Points.of(column), _MAXIMUM.search(column.name)
        if not found or not found.start():
            # A cell that a spreadsheet shows as 80% holds 0.8.
            is_percent = "%" in column.name[-2:] + column.unit and bool((points.earned > 1).any())
            return cls(column.name, points, 100 if is_percent else _maximum_in(column.unit))
        maximum = float(next(filter(None, found.groups())).replace(",", "."))
        return cls(column.name[: found.start()].strip(), points, maximum)


def _maximum_in(unit: str) -> float:
    """From a row of units, such as `0-5` or `out of 10`."""
    found = _UNIT_MAXIMUM.fullmatch(unit.strip("()[]"))
    return float((found[1] or found[2]).replace(",", ".")) if found else np.nan


def recognise(table: Table) -> tuple[str, list[Item]] | None:
    """The tool that wrote the table, and its items. In another language, an export is known by its shape."""
    google = [
        item
        for word, item in _beside_answers(table, _GOOGLE)
        if word == "score" or (item.answer and not np.isnan(item.points.out_of).all() and _has_fractions(item))
    ]
    microsoft = [
        item
        for word, item in _beside_answers(table, _MICROSOFT)
        if word == "points" or (item.answer and item.points.are_scores and word != "feedback")
    ]
    moodle = [Item.of(column) for column in table.columns if _MOODLE.fullmatch(column.name)]
    found = [(GOOGLE, google), (MICROSOFT, microsoft), (MOODLE, moodle)]
    return next(((tool, items) for tool, items in found if len(items) > 1), None)


def _has_fractions(item: Item) -> bool:
    return any("/" in text for text in item.points.column.cells[:50].texts())


def _beside_answers(table: Table, pattern: re.Pattern[str]) -> list[tuple[str, Item]]:
    """The columns whose header is a question and a word, such as 'Score'; each with the question's own column."""
    found, earlier = [], dict[str, Column]()
    for column in table.columns:
        if match := pattern.fullmatch(column.name):
            name = match["item"].strip()
            found.append((match["word"].casefold(), Item(name, Points.of(column), answer=earlier.get(name))))
        earlier[column.name] = column
    return found
