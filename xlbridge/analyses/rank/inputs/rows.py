"""Comparisons with a row each, or a row for each pair."""

import numpy as np

from xlbridge.analyses.rank.inputs import outcomes
from xlbridge.analyses.rank.inputs.columns import LAYOUTS, in_use
from xlbridge.analyses.rank.inputs.names import Names
from xlbridge.analyses.rank.inputs.study import Study
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.core.arrays import Array
from xlbridge.core.text import listed
from xlbridge.tables.table import Column, Table

_TIMES = ("count", "weight")


def read_rows(table: Table, columns: dict[str, Column], layout: str, home: bool) -> Study:
    used = in_use(table, columns, layout, home)
    items = Names.of([used[role] for role in LAYOUTS[layout][:2]], "item")
    _check_items(items, layout)
    a, b = items.codes
    raters = Names.of([used["rater"]], "rater") if "rater" in used else None
    rows = Comparisons(
        a,
        b,
        _weighted(_outcomes(used, layout, items), [used[role] for role in _TIMES if role in used]),
        raters.codes[0] if raters else np.zeros(len(a), np.intp),
        _grounds(table, used, layout, items) if home else None,
        len(items.names),
        len(raters.names) if raters else 1,
    )
    notes = [f"Each row counts as often as its {used[role].title} says." for role in _TIMES if role in used]
    if "home_a" in columns and not home:
        notes.append(f"The column {columns['home_a'].title} was not used; --home allows for a home advantage.")
    if layout == "scores":
        notes.append("The higher score wins, by whatever margin, and equal scores tie.")
    known = [*used.values(), columns.get("home_a")]
    if unused := [column.title for column in table.columns if column not in known]:
        notes.append(f"Columns that were not used: {listed(unused)}.")
    return Study(rows, items, raters, layout, table, notes)


def _check_items(items: Names, layout: str) -> None:
    a, b = items.codes
    for at in np.flatnonzero(a == b)[:1]:
        raise items.columns[1].error(int(at), "is compared with itself; correct the row or delete it")
    if dashes := [at for at, name in enumerate(items.names) if not name.strip("-–—―")]:
        raise items.error(dashes, "names no item; write the item, or delete the row")
    if layout == "winners and losers":
        words = [at for at, name in enumerate(items.names) if name.casefold() in outcomes.TIE_WORDS and at not in b]
        if words:
            raise items.error(words, "does not say who tied; name both items, and put 1 in a column headed 'tie'")


def _outcomes(columns: dict[str, Column], layout: str, items: Names) -> Array:
    results = np.zeros((3, len(items.codes[0])))
    if layout == "counts":
        for line, role in zip(results, ("wins_a", "wins_b", "ties"), strict=True):
            line[:] = outcomes.counts(columns[role]) if role in columns else 0
        for role in ("wins_a", "wins_b"):
            outcomes.check_known(columns[role], results.sum(axis=0) > 0)
        return results
    if layout == "choices":
        results[:] = outcomes.winners(columns["winner"], items) == np.arange(3)[:, None]
    elif layout == "scores":
        results[:] = outcomes.higher(columns["score_a"], columns["score_b"]) == np.arange(3)[:, None]
    else:
        results[outcomes.A] = 1
    if "result" in columns:
        results[:, outcomes.draws(columns["result"])] = [[0], [0], [1]]
    if "ties" in columns:
        results[:, outcomes.flags(columns["ties"], "the row is a tie")] = [[0], [0], [1]]
    return results


def _weighted(results: Array, columns: list[Column]) -> Array:
    """Beside an outcome, an empty cell may mean once as well as never."""
    for column in columns:
        times = outcomes.counts(column)
        for at in np.flatnonzero(np.isnan(column.cells.numbers) & results.any(axis=0))[:1]:
            problem = "does not say how often its row counts; write 1 for once, or 0 to leave the row out"
            raise column.origin.cell_error(int(column.rows[at]), column.position, problem)
        results = results * times
    return results


def _grounds(table: Table, columns: dict[str, Column], layout: str, items: Names) -> Array:
    if column := columns.get("home_a"):
        grounds = outcomes.grounds(column, items)
    elif layout == "winners and losers":
        raise table.origin.error(
            "winners and losers do not say who was at home; "
            "add a column headed 'home' that names the item, or leave out --home"
        )
    elif column := columns.get("neutral"):
        grounds = 1 - outcomes.flags(column, "the ground was neutral").astype(np.intp)
    else:
        return np.ones(len(table.rows), np.intp)
    if not grounds.any():
        raise table.origin.error(f"the column {column.title} puts no item at home; correct it, or leave out --home")
    return grounds
