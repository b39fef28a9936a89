"""Comparisons with a row each, or a row for each pair."""

import re
from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.rank.input.entries import raters_of
from xlbridge.analyses.rank.input.names import Names
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.core.arrays import Array, first
from xlbridge.core.messages import Setting, say, say_later
from xlbridge.core.text import quoted
from xlbridge.tables.cells import NO_ANSWER, NUMBER, label
from xlbridge.tables.column import Column
from xlbridge.tables.table import Table

MOST_COUNT = 10**9
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
SIDES = np.array([[1], [-1], [0]])  # the first item, the second, or neither


def items_of(table: Table, roles: tuple[str, str]) -> Names:
    items = Names.of([table.with_role(role)[0] for role in roles])
    a, b = items.codes
    items.columns[1].refuse(
        a == b, say_later("{cell} holds {value}, which is compared with itself"), say("correct the row or delete it")
    )
    if dashes := [at for at, name in enumerate(items.names) if not name.strip("-–—―")]:
        raise items.error(
            dashes, say_later("{cell} holds {value}, which names no item"), say("write the item"), say("delete the row")
        )
    return items


def times_of(table: Table, has_outcome: Array, notes: list[str]) -> Array:
    """How often each row counts. Beside an outcome, an empty cell may mean once as well as never."""
    times = np.ones(len(table.rows))
    for column in table.with_role("count", "weight"):
        times *= counts(column)
        column.refuse(
            np.isnan(column.cells.numbers) & has_outcome,
            say_later("{cell} does not say how often its row counts"),
            say("write 1 for once"),
            say("write 0 to leave the row out"),
        )
        notes.append(say("Each row counts as often as its {title} says.", title=column.title))
    return times


def read_rows(table: Table, home: bool, notes: list[str]) -> tuple[Comparisons, Names, Names | None]:
    items = items_of(
        table, ("winner", "loser") if table.fact("layout") == "winners and losers" else ("item_a", "item_b")
    )
    (a, b), (raters, who) = items.codes, raters_of(table)
    results = _outcomes(table, items)
    if table.with_role("count", "weight"):
        results = results * times_of(table, results.sum(axis=0) > 0, notes)
    if table.fact("layout") == "scores":
        notes.append(say("The higher score wins, by whatever margin, and equal scores tie."))
    grounds = read_grounds(table, items) if home else None
    return Comparisons(a, b, results, who, grounds, len(items.names), len(raters.names) if raters else 1), items, raters


def counts(column: Column) -> Array:
    """An empty cell counts none. Halves are allowed, since people enter ties so."""
    numbers = np.asarray(column.numbers(say_later("{cell} holds {value}, which is not a count")), float)
    if not column.cells.is_plain and (is_part := numbers > np.floor(numbers)).any():
        # Where nothing says otherwise, the reader takes the text 1.200 for 1.2. As a count, it is more often 1200.
        is_unclear = np.array(
            [
                isinstance(value, str) and bool(_MAYBE_THOUSANDS.fullmatch(value.strip()))
                for value in column.cells.values
            ]
        )
        problem = say_later("{cell} holds {value}, which may be thousands or decimals")
        column.refuse(
            is_unclear & is_part & ~(is_part & ~is_unclear).any(),
            problem,
            say("write the count with no point"),
            say("give {setting} for thousands", setting=Setting("decimal", "comma")),
        )
    remedy = say("correct it or empty it")
    column.refuse(numbers < 0, say_later("{cell} holds {value}, which cannot be a count, as it is negative"), remedy)
    column.refuse(
        numbers > MOST_COUNT,
        say_later("{cell} holds {value}, which cannot be a count, as it is over {most:,}", most=MOST_COUNT),
        remedy,
    )
    return np.where(np.isnan(numbers), 0, numbers)


def _counted(table: Table) -> Array:
    """Beside other counts, N/A may mean none or unknown, so it is refused. A dash is none."""
    columns = [table.find(role) for role in ("wins_a", "wins_b", "ties")]
    results = np.array([counts(column) if column else np.zeros(len(table.rows)) for column in columns])
    for column in table.with_role("wins_a", "wins_b"):
        unlisted = [text for text in column.words() if text not in column.answers]
        unknown = [text for text in unlisted if any(map(str.isalpha, text.replace("ー", "")))]
        if unknown:
            column.refuse(
                np.isin(column.cells.values, np.array(unknown, object)) & results.any(axis=0),
                say_later("{cell} holds {value}, which may mean none or unknown"),
                say("write 0"),
                say("delete the row"),
            )
    return results


def _outcomes(table: Table, items: Names) -> Array:
    """For each row, how often the first item won, the second, and neither."""
    size, layout = len(table.rows), table.fact("layout")
    if layout == "counts":
        return _counted(table)
    if layout == "scores":
        columns = [table.with_role(role)[0] for role in ("score_a", "score_b")]
        one, other = (
            np.asarray(column.numbers(say_later("{cell} holds {value}, which is not a score")), float)
            for column in columns
        )
        for column, alone in zip(
            columns, (np.isnan(other) & ~np.isnan(one), np.isnan(one) & ~np.isnan(other)), strict=True
        ):
            column.refuse(
                alone,
                say_later("{cell} holds {value}, which is its row's only score"),
                say("give both"),
                say("give neither"),
            )
        sides = np.select([one > other, one < other, one == other], [1, -1, 0], np.nan)
    elif layout == "choices":
        column = table.with_role("winner", "loser", "a_won", "b_won", "position")[0]
        sides = sides_of(column, items, say("write one of the two, or tie"))
        sides = -sides if table.role(column) == "loser" else sides
    else:
        sides = np.ones(size)
    for column in table.with_role("result", "ties"):
        sides = np.where(_flags(column), 0, sides)
    return np.asarray(sides == SIDES, float)


def _flags(column: Column) -> Array:
    """An empty cell is no."""
    is_read = np.isin(column.cells.numbers, (0, 1)) | (column.cells.kinds <= NO_ANSWER)
    column.refuse(~is_read, say_later("{cell} holds {value}, which is neither yes nor no"), say("write 1 or 0"))
    return np.asarray(column.cells.numbers == 1)


def sides_of(column: Column, items: Names, remedy: str, pair: Sequence[Array] = ()) -> Array:
    """Which of its row's items each cell points to, by name or by a word that was read as a side. NaN is no answer."""
    column.refuse_error_cells()
    codes, values = column.factorised
    names = [label(value) for value in values]
    named = np.array(
        [-1 if name in column.answers or (place := items.find(name)) is None else place for name in names], int
    )[codes]
    a, b = pair or items.codes
    by_word = np.where(np.array([name in column.answers for name in names], bool)[codes], column.cells.numbers, np.nan)
    is_filled = column.cells.kinds > 0
    sides: Array = np.where(is_filled & (named == a), 1, np.where(is_filled & (named == b), -1, by_word))
    if (at := first(np.isnan(sides) & is_filled & ((column.cells.kinds >= NUMBER) | (named >= 0)))) is not None:
        problem = say_later(
            "{cell} holds {value}, which is neither {one} nor {other}",
            one=quoted(items.names[a[at]]),
            other=quoted(items.names[b[at]]),
        )
        raise column.error(at, problem, remedy, column.as_missing(at))
    return sides


def read_grounds(table: Table, items: Names) -> Array:
    """1 where the first item is at home, -1 where the second is, and 0 on neutral ground."""
    if column := table.find("home_a"):
        remedy = say("write the one that was at home, or 1 for the first, -1 for the second and 0 for neither")
        grounds = np.nan_to_num(sides_of(column, items, remedy)).astype(np.intp)
    elif table.fact("layout") == "winners and losers":
        raise table.origin.error(
            say("winners and losers do not say who was at home"),
            say("add a column headed 'home' that names the item"),
            say("leave out {--home}"),
        )
    elif column := table.find("neutral"):
        grounds = 1 - _flags(column).astype(np.intp)
    else:
        return np.ones(len(table.rows), np.intp)
    if not grounds.any():
        raise table.origin.error(
            say("the column {title} puts no item at home", title=column.title),
            say("correct it"),
            say("leave out {--home}"),
        )
    return grounds
