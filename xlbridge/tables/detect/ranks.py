"""Rankings as numbers: a column an item and a row a rater, or the other way round."""

from collections.abc import Sequence

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.errors import Question
from xlbridge.core.messages import Setting, say, say_later
from xlbridge.tables.cells import NUMBER, TEXT
from xlbridge.tables.column import Column
from xlbridge.tables.detect import questions, rank_keys, words
from xlbridge.tables.detect.questions import ROWS_SEEN
from xlbridge.tables.reading import DATA, Entry
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table

_SHARE = 0.7  # of the answers must be rankings, so that a few slips are named and not taken for another layout
_MOST_SEARCHED = 40  # of a longer run of columns, only those near its ends may be other questions
_FEWEST = 12  # ranks, before two columns of 1 and 2 are a ranking
_MOST_WORDS = 200
_CODES = (0, -1, -9, 99, -99, 999, -999)


def as_ranks(table: Table, clues: Clues) -> Table | None:
    columns = [with_ordinals(column) for column in questions.candidates(table)]
    runs = questions.runs(columns, lambda column: column.name and not column.is_text)
    grids = [_named(grid) for run in runs for grid in _grids(run, is_chosen=bool(table.only))]
    if not grids:
        return None
    if len({frozenset(column.part.items for column in grid) for grid in grids}) < len(grids):
        questions.ask_which(table, grids, clues)
    columns = [column for grid in grids for column in grid]
    table = table.replacing(columns).assign(columns, DATA, say("each row has the ranks 1, 2 and so on"))
    table = table.stating(layout=Entry("ranks", say("a column is an item, and a row ranks them")))
    return _with_keys(table, columns, [_numbers(grid) for grid in grids], clues)


def ask_about_a_code(table: Table, clues: Clues) -> None:
    """Exports often write 0 or 99 for an item that was not ranked. But ranks may also count from 0."""
    for run in questions.runs(questions.candidates(table), lambda column: column.name and not column.is_text):
        numbers = _numbers(run, ROWS_SEEN)
        for code in (code for code in _CODES if len(run) > 2 and (numbers == code).any()):
            start, stop = _best_stretch(np.where(numbers == code, np.nan, numbers), with_ties=False) or (0, 0)
            rows, places = np.nonzero(numbers[:, start:stop] == code)
            if stop - start > 2 and len(rows):
                raise run[start + places[0]].error(
                    int(rows[0]),
                    say_later("{cell} holds {value}, among numbers that are otherwise ranks"),
                    say("give {setting} if it means not ranked", setting=Setting("missing", str(code))),
                    say("number the ranks from 1"),
                    kind=Question,
                )


def as_ranks_by_item(table: Table, clues: Clues, with_ties: bool = False) -> Table | None:
    """As a sensory panel's sheet has them."""
    labels = table.find("item") or next((column for column in table.free[:2] if column.is_text), None)
    labels = labels or next((each for each in table.free[:1] if words.hint(each.name) in ("sample", "label")), None)
    if labels is None or labels.distinct < len(table.rows) or not 1 < len(table.rows) <= ROWS_SEEN:
        return None
    if words.hint(labels.name) == "rater":
        return None
    others = [with_ordinals(column) for column in questions.candidates(table) if column.position > labels.position]
    columns = [each for each in others if not each.is_text and _may_rank(each, len(table.rows))]
    columns = [each for each in columns if words.meaning("statistics", each.name) is None or table.is_given(each)]
    if len(columns) < 2 or _share(_numbers(columns).T, with_ties) < _SHARE:
        return None
    columns = [questions.with_part(column, question=column.group or labels.heading) for column in columns]
    table = table.replacing(columns).assign([labels], "item", say("the columns beside it rank its names"))
    table = table.assign(columns, DATA, say("it has the ranks 1, 2 and so on"))
    table = table.stating(layout=Entry("ranks by item", say("a row is an item, and a column ranks them")))
    return _with_keys(table, columns, [_numbers(columns).T], clues)


def _with_keys(table: Table, columns: Sequence[Column], grids: list[Array], clues: Clues) -> Table:
    table = rank_keys.with_high(table, columns, clues)
    for grid in grids:
        table = rank_keys.with_ties(table, grid, clues)
    return rank_keys.with_unranked(table, grids, clues)


def with_ordinals(column: Column) -> Column:
    """With such answers as '1st' and 'Second choice' as their numbers."""
    if column.cells.is_plain or column.distinct > _MOST_WORDS:
        return column
    places = {text: rank_keys.ordinal(text) for text in column.words()}
    return column.reading({text: place for text, place in places.items() if place and place <= _MOST_WORDS})


def _numbers(columns: Sequence[Column], rows: int | None = None) -> Array:
    return np.column_stack([column.cells.numbers[:rows] for column in columns]).astype(float)


def _may_rank(column: Column, size: int) -> bool:
    cells = column.cells[:ROWS_SEEN]
    return bool(np.count_nonzero(cells.numbers <= size) * 2 >= cells.count(NUMBER, TEXT))


def _share(ranks: Array, with_ties: bool = True) -> float:
    """Of the answers, those that are rankings. Ratings often look like ranks with ties, but seldom all of them do."""
    is_strict, is_tied = rank_keys.are_rankings(ranks)
    if not (ranks[is_strict | is_tied] >= 2).any():
        return 0
    answers, size = (~np.isnan(ranks)).any(axis=1).sum(), ranks.shape[1]
    are_meant = (size > 2 and is_strict.sum() * 10 >= is_tied.sum()) or (size > 3 and is_tied.sum() > 0.9 * answers)
    return float((is_strict.sum() + (is_tied.sum() if with_ties and are_meant else 0)) / answers)


def _grids(run: list[Column], is_chosen: bool) -> list[list[Column]]:
    """The stretches of a run of numbers that are ranking questions."""
    if len(run) < 2:
        return []
    numbers = _numbers(run, ROWS_SEEN)
    wording = words.within("preferences", run[0].group or questions.shared_wording(run))
    if "display" in wording and "rank" not in wording[:1] and not is_chosen:
        return []
    is_whole = is_chosen or bool(run[0].group)
    if is_whole and _share(numbers) >= (0.4 if is_chosen or "rank" in wording else _SHARE):
        return [run]
    if run[0].group or not (found := _best_stretch(numbers, with_ties=False) or _best_stretch(numbers, with_ties=True)):
        return []
    start, stop = found
    return [*_grids(run[:start], False), *_grids_within(run[start:stop]), *_grids(run[stop:], False)]


def _grids_within(grid: list[Column]) -> list[list[Column]]:
    """The order in which the items were shown has the numbers of a ranking too."""
    return [] if all("display" in words.within("preferences", column.name) for column in grid) else [grid]


def _best_stretch(numbers: Array, with_ties: bool) -> tuple[int, int] | None:
    """The columns whose rankings hold the most ranks."""
    size, filled = numbers.shape[1], ~np.isnan(numbers)
    reach = size if size <= _MOST_SEARCHED else 5
    is_large = (numbers > size).sum(axis=0) * 2 > filled.sum(axis=0)
    best, most = None, 0.0
    for start in range(reach):
        for stop in range(size, max(start + 1, size - reach), -1):
            cells = filled[:, start:stop].sum()
            if cells < most or is_large[start:stop].any():
                continue
            share = _share(numbers[:, start:stop], with_ties)
            is_enough = share >= _SHARE if stop - start > 2 else size == 2 and share > 0.9 and cells >= _FEWEST
            if is_enough and cells * share > most:
                best, most = (start, stop), cells * share
    return best


def _named(grid: list[Column]) -> list[Column]:
    """Each column with its item, and with its question's wording."""
    start = questions.shared_wording(grid)
    question = grid[0].group or start.strip(" -:：._") or f"{grid[0].letter}:{grid[-1].letter}"
    return [questions.with_part(each, question=question, items=(each.name[len(start) :].strip(),)) for each in grid]
