"""Rankings and best-worst sets with a row for each item of each answer."""

from itertools import combinations

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.errors import Question
from xlbridge.core.messages import say
from xlbridge.tables.column import Column
from xlbridge.tables.detect import best_worst, outcomes, questions, rank_keys, ranks, words
from xlbridge.tables.names import words_of
from xlbridge.tables.reading import Entry
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table

_SHARE, _SLIPS = 0.7, 0.02
_UNRELATED = 0.3  # as a correlation
_ROWS_SEEN = 5000
_MOST_ITEMS = 200  # of which a rater may be taken to have picked the top few
_MOST_TRIED = 8  # columns, as those that tell the answers apart
_FLAGS = {"true": 1, "yes": 1, "y": 1, "x": 1, "false": 0, "no": 0, "n": 0}


def as_item_rows(table: Table, clues: Clues) -> Table | None:
    for roles, values in _values(table):
        found = table.replacing(roles.values())
        for role, column in roles.items():
            found = (
                found
                if found.role(column) == role
                else found.with_entry(column, Entry(role, say("its header and its values say so")))
            )
        if located := _with_answers(found, values[:_ROWS_SEEN], "rank" in roles):
            found, grid = located
            if "rank" not in roles:
                return found.stating(layout=Entry("best-worst rows", say("a row is an item of a set")))
            _ask_if_a_serving_order(found, roles["rank"])
            column = questions.with_part(roles["rank"], question=roles["rank"].heading)
            found = found.replacing([column]).stating(
                layout=Entry("a row a rank", say("a row is an item of a ranking"))
            )
            found = rank_keys.with_ties(rank_keys.with_high(found, [column], clues), grid, clues)
            return _with_unranked(found, values, clues)
    return None


def _with_unranked(table: Table, places: Array, clues: Clues) -> Table:
    """A rater's one answer may list only their top few. A set, such as a race, lists all who were in it."""
    if clues.options.get("unranked"):
        return rank_keys.with_unranked(table, [], clues)
    if np.isnan(places).any():
        return table.stating(unranked=Entry("last", say("they have a row, and so were shown")))
    (item,), places = table.with_role("item"), places[:_ROWS_SEEN]
    if table.find("set") or item.distinct > _MOST_ITEMS:
        return table
    answers = _crossed(table.with_role("rater", "by"), len(places))
    grid = np.full((answers.max() + 1, item.distinct), np.nan)
    grid[answers, item.factorised[0][: len(places)]] = places
    if len(places) < len(table.rows):  # the answers that were cut short
        every = _crossed(table.with_role("rater", "by"), len(table.rows))
        is_whole = np.bincount(every)[every[: len(places)]] == np.bincount(answers)[answers]
        grid = grid[np.unique(answers[is_whole])]
    sizes = (~np.isnan(grid)).sum(axis=1)
    are_top_few = len(grid) and sizes.max() < item.distinct and (np.nanmax(grid, axis=1) <= sizes).all()
    return rank_keys.with_unranked(table, [grid], clues) if are_top_few else table


def _values(table: Table) -> list[tuple[dict[str, Column], Array]]:
    """The columns that may hold the answers, each with its ranks, or with 1 for a best and -1 for a worst."""
    free = table.with_role("rank", "mark") or [*table.with_role("best", "worst"), *questions.candidates(table)]
    found: list[tuple[dict[str, Column], Array]] = []
    flags: dict[str, Column] = {}
    for column in free[:50]:
        wording, ranked = words.within("preferences", column.name), ranks.with_ordinals(column)
        is_called_so = table.role(column) == "rank" or ("rank" in wording and "display" not in wording)
        if is_called_so and not ranked.is_text and (ranked.cells.numbers > 1).any():
            found.append(({"rank": ranked}, ranked.cells.numbers.astype(float)))
        marked = best_worst.with_marks(column)
        are_grades = (np.abs(marked.cells.numbers) > 1).mean() > _SLIPS
        if best_worst.holds_marks(marked) and (marked.cells.numbers == -1).any() and not are_grades:
            found.append(({"mark": marked}, marked.cells.numbers.astype(float)))
        end = table.role(column) if table.role(column) in ("best", "worst") else questions.end_named(column.name)
        end = end or ("best" if outcomes.side_of(column.name) == "winner" else None)
        flag = column.reading({text: _FLAGS[text.casefold()] for text in column.words() if text.casefold() in _FLAGS})
        if end and best_worst.holds_marks(flag):
            flags.setdefault(end, flag)
    if flags:
        signs = {"best": 1, "worst": -1}
        found.append((flags, np.sum([signs[end] * (each.cells.numbers == 1) for end, each in flags.items()], axis=0)))
    picks = [values for roles, values in found if "rank" not in roles and _are_picks(roles, values)]

    def doubt(candidate: tuple[dict[str, Column], Array]) -> int:
        """'Position' may be where the item was shown. It surely is, if what was picked does not come first in it."""
        roles, values = candidate
        if "rank" not in roles:
            return 3
        if words.meaning("ends", roles["rank"].name) == "rank":
            return 0
        if any((values[marks == 1] != 1).sum() > _SLIPS * len(values) for marks in picks):
            return 4
        return 2 if {"order", "position"}.intersection(words_of(roles["rank"].name)) else 1

    return sorted(found, key=doubt)


def _ask_if_a_serving_order(table: Table, column: Column) -> None:
    """A bare 'Order' or 'Position' beside a score that does not follow it."""
    if words_of(column.name) not in (["order"], ["position"]) or table.is_given(column):
        return
    for other in (each for each in table.free if "grade" in words.within("preferences", each.name)):
        both = np.array([column.cells.numbers, other.cells.numbers], float)
        both = both[:, ~np.isnan(both).any(axis=0)]
        if both.size and both.std(axis=1).all() and abs(np.corrcoef(both)[0, 1]) < _UNRELATED:
            raise table.origin.error(
                say(
                    "{title} may be the order in which the items were shown, as {other} does not follow it",
                    title=column.title,
                    other=other.title,
                ),
                say("give {setting} if it has the ranks", setting=table.setting("column", column, "rank")),
                say("give {setting} if that has them", setting=table.setting("column", other, "rank")),
                kind=Question,
            )


def _are_picks(roles: dict[str, Column], marks: Array) -> bool:
    """A lone flag such as 'Best lap' need not be what the rater chose."""
    return bool((marks == -1).any()) or any(outcomes.side_of(column.name) == "winner" for column in roles.values())


def _with_answers(table: Table, values: Array, are_ranks: bool) -> tuple[Table, Array] | None:
    """With the column of items, and the fewest columns that part the rows into answers. Also the answers' values."""
    free = [column for column in table.free if column.distinct > 1 and column.cells.kinds.all()][:_MOST_TRIED]
    free.sort(key=lambda column: not (_is_rater(column) or "set" in words.within("preferences", column.name)))
    stated = table.with_role("rater", "set", "by")
    stated += [] if table.find("rater") else [column for column in free if _is_rater(column)][:1]
    free = [column for column in free if column not in stated]
    for size in range(3):
        for extra in combinations(free, size):
            answers = _crossed([*stated, *extra], len(values))
            grid = _by_answer(answers, values)
            if grid is None or not _are_answers(grid, are_ranks):
                continue
            others = table.with_role("item") or [column for column in table.free if column not in (*stated, *extra)]
            if (item := _item(others, answers)) and not _has_an_opponent(table, item):
                table = table.assign([item], "item", say("it differs within each answer"))
                table = table.assign(stated, "rater", say("its header says so"))
                if not table.find("rater"):
                    ids = [each for each in extra if each is table.columns[0] and words.hint(each.name) == "label"]
                    table = table.assign(ids, "rater", say("it has the same id for several rows"))
                return table.assign(extra, "set", say("it tells the answers apart")), grid
    return None


def _has_an_opponent(table: Table, item: Column) -> bool:
    """With a second column of the same names, a row is a pair."""
    names = set(questions.texts_of(item))
    others = (column for column in table.free if column is not item and column.is_text and item.is_text)
    return not table.is_given(item) and any(len(names & set(questions.texts_of(each))) > 1 for each in others)


def _is_rater(column: Column) -> bool:
    return "rater" in (words.hint(column.name), words.hint(column.name, "loose_comparisons"))


def _crossed(columns: list[Column], size: int) -> Array:
    codes = np.zeros(size, np.intp)
    for column in columns:
        codes = np.unique(codes * column.distinct + column.factorised[0][:size], return_inverse=True)[1]
    return codes


def _by_answer(answers: Array, values: Array) -> Array | None:
    """A line an answer. None if most are too short to compare anything."""
    sizes, order = np.bincount(answers), np.argsort(answers, kind="stable")
    if np.median(sizes) < 2 or len(sizes) * sizes.max() > 100 * len(values):
        return None
    grid = np.full((len(sizes), sizes.max()), np.nan)
    grid[answers[order], np.arange(len(order)) - (sizes.cumsum() - sizes)[answers[order]]] = values[order]
    return grid


def _are_answers(grid: Array, are_ranks: bool) -> bool:
    if not are_ranks:
        bests, worsts = (grid == 1).sum(axis=1), (grid == -1).sum(axis=1)
        return bool(((bests <= 1) & (worsts <= 1) & (bests + worsts > 0)).mean() >= _SHARE)
    is_strict, is_tied = rank_keys.are_rankings(grid)
    is_distinct = (np.diff(np.sort(grid, axis=1), axis=1) != 0).all(axis=1)  # places in a larger field have gaps
    return bool(is_strict.any() and (is_distinct | is_tied).mean() >= _SHARE)


def _item(columns: list[Column], answers: Array) -> Column | None:
    """Its values differ within an answer, and come again in others. Names come before numbers."""

    def fits(column: Column) -> bool:
        codes = column.factorised[0][: len(answers)]
        distinct = len(np.unique(answers * column.distinct + codes))
        return distinct >= 0.9 * len(answers) and (not answers.any() or len(np.unique(codes)) < 0.9 * len(answers))

    def is_unlikely(column: Column) -> tuple[bool, bool, bool]:
        is_a_place = bool({"rank", "display"}.intersection(words.within("preferences", column.name)))
        return is_a_place, not column.is_text, words.hint(column.name) != "sample"

    return min(filter(fits, columns), key=is_unlikely, default=None)
