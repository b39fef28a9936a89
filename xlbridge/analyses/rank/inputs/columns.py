"""Which column is which, in a table of comparisons."""

import re

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.tables.aliases import COMPARISONS, LOOSE_COMPARISONS, fold, role_of
from xlbridge.tables.cells import NUMBER
from xlbridge.tables.labels import are_serial
from xlbridge.tables.table import Column, Table

ROLES = (
    *("item_a", "item_b", "winner", "loser", "wins_a", "wins_b", "score_a", "score_b"),
    *("ties", "result", "home_a", "neutral", "rater", "count", "weight"),
)
LAYOUTS = {
    "counts": ("item_a", "item_b", "wins_a", "wins_b"),
    "choices": ("item_a", "item_b", "winner"),
    "winners and losers": ("winner", "loser"),
    "scores": ("item_a", "item_b", "score_a", "score_b"),
}
_OPTIONAL = {
    "counts": ("ties",),
    "choices": ("ties", "count"),
    "winners and losers": ("ties", "result", "count"),
    "scores": ("count",),
}
_MASS = re.compile(r"\b([km]?g|lbs?|oz|t|st|ct|(kilo|(kilo)?gram(me)?|pound|ounce|stone|ton(ne)?|carat)s?)\b", re.I)
_SIDES = (("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"), ("home", "away"), ("左", "右"))
_ITEMS = "item,,model,design,team,player,option,product,sample,stimulus,candidate,image,試料,サンプル,시료"
_PAIRS = {
    ("item_a", "item_b"): _ITEMS,
    ("wins_a", "wins_b"): "wins,win,won,votes",
    ("score_a", "score_b"): "score,goals,points,runs,得点,점수",
}


def find_columns(table: Table) -> dict[str, Column]:
    """The column for each role that the table has."""
    found = {role: column for role in ROLES if (column := table.find(role))}

    def free() -> dict[str, Column]:
        return {fold(column.name): column for column in table.columns if column not in found.values()}

    def take(names: dict[str, str]) -> None:
        for header, column in sorted(free().items(), key=lambda each: each[0] not in names):  # 'Winner' before its ID
            if role := role_of(header, names):
                found.setdefault(role, column)

    take(COMPARISONS)
    for roles, nouns in _PAIRS.items():
        if not found.keys() & roles and (pair := _pair(free(), nouns.split(","))):
            found |= dict(zip(roles, pair, strict=True))
    take(LOOSE_COMPARISONS)
    take({"result": "result", "outcome": "result"})  # beside a winner and a loser, it marks the draws
    return found


def layout_of(columns: dict[str, Column]) -> str | None:
    return next((layout for layout, roles in LAYOUTS.items() if columns.keys() >= set(roles)), None)


def in_use(table: Table, columns: dict[str, Column], layout: str, home: bool) -> dict[str, Column]:
    """Those of the columns that the layout reads."""
    roles = {*LAYOUTS[layout], *_OPTIONAL[layout], "rater", "weight"}
    if home:
        roles.add("home_a" if "home_a" in columns else "neutral")
    used = {role: column for role, column in columns.items() if role in roles}
    if "count" in used and "count" not in table.roles and not _counts_the_rows(used["count"]):
        del used["count"]
    if "weight" in used and "weight" not in table.roles and not _weighs_the_rows(used["weight"]):
        del used["weight"]
    return used


def _counts_the_rows(column: Column) -> bool:
    """'Times' also heads seconds, and 'N' row numbers, which rise, with gaps where rows were deleted."""
    numbers, header = column.cells.numbers, fold(column.name)
    if header == "times":
        return not (numbers % 0.5 > 0).any()
    if header != "n" or len(numbers) < 3 or not (np.diff(numbers) > 0).all():
        return True
    if not are_serial(numbers):
        raise column.origin.error(
            f"the column {column.title} may count the comparisons or number the rows; head it 'count' or 'No.'"
        )
    return False


def _weighs_the_rows(column: Column) -> bool:
    """A weight with a unit, or in words, is something's mass or a boxer's class."""
    if column.is_text or not column.cells.count(NUMBER) or _MASS.search(f"{column.name} {column.unit}"):
        return False
    if fold(column.name) in ("weight", "weights", "wt") and _are_like_masses(column.cells.numbers):
        raise column.origin.error(
            f"the column {column.title} may say how much each row counts, or how heavy something is; head it 'count' "
            "if it is the first and 'Weight (kg)' if it is the second, or use it with --column weight=HEADER"
        )
    return True


def _are_like_masses(numbers: Array) -> bool:
    """Those who are compared weigh much the same, in kilograms or pounds. Counts are small, or spread widely."""
    given = numbers[(numbers > 0) & np.isfinite(numbers)]
    low, high = np.quantile(given, [0.1, 0.9]) if len(given) else (0, 0)
    return bool(low > 10 and high < 4 * low)


def _pair(columns: dict[str, Column], nouns: list[str]) -> tuple[Column, Column] | None:
    """Two headers such as 'Model A' and 'Model B', or 'Home team' and 'Away team'."""
    for noun in nouns:
        for one, other in _SIDES:
            for first, second in ((noun + one, noun + other), (one + noun, other + noun)):
                if first in columns and second in columns:
                    return columns[first], columns[second]
    return None
