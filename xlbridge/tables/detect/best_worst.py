"""Best-worst sets: the two picks by name beside what was shown, or a mark under each item."""

import re
from collections.abc import Sequence
from itertools import permutations
from string import ascii_lowercase

import numpy as np

from xlbridge.core.errors import Question
from xlbridge.core.messages import Setting, say
from xlbridge.core.text import quoted
from xlbridge.tables.cells import NUMBER, label
from xlbridge.tables.column import Column
from xlbridge.tables.detect import outcomes, questions, rank_keys, words
from xlbridge.tables.names import loose_key
from xlbridge.tables.reading import DATA, Entry
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table

_SHARE = 0.7  # of the picks must be in their sets, so that a few slips are named
_ALL_BUT_SLIPS = 0.95
_LISTED = re.compile(r"[(\[（:：]\s*([^()\[\]（）:：]+[,、;/][^()\[\]（）:：?？]+)")
_MARKS = {"best": 1, "worst": -1, "b": 1, "w": -1}
_MOST_WORDS = 6


def as_picks(table: Table, clues: Clues) -> Table | None:
    picks = _picks(table)
    if not picks:
        return None
    taken, sets = {column.position for pair in picks for column in pair.values()}, []
    others = [column for column in questions.candidates(table) if column.position not in taken]
    for pair in picks:
        shown = _shown(list(pair.values()), [column for column in others if column.position not in taken])
        taken |= {column.position for column in shown}
        sets.append((pair, shown))
    _ask_if_both_sound_alike(table, sets)
    sets = [(pair, shown) for pair, shown in sets if shown] or [
        each for each in sets if _may_stand_alone(table, each[0])
    ]
    if not sets:
        return None
    for pair, shown in sets:
        table = _with_set(table, pair, shown)
    return table.stating(layout=Entry("best-worst", say("each set has a best item, or a worst, or both")))


def _ask_if_both_sound_alike(table: Table, sets: list[tuple[dict[str, Column], list[Column]]]) -> None:
    """Of 'Most exciting' and 'Most boring', no word says which is the best."""
    lone = [(column, shown) for pair, shown in sets if len(pair) == 1 for column in pair.values()]
    for (first, shown), (second, others) in permutations(lone, 2):
        if not shown or others or table.is_given(first) or _share_named([second], shown) < _ALL_BUT_SLIPS:
            continue
        best, worst = table.setting("column", first, "best"), table.setting("column", second, "worst")
        raise table.origin.error(
            say(
                "{first} and {second} both pick from one set, and nothing says which is the best",
                first=first.title,
                second=second.title,
            ),
            say("name them as in {setting}", setting=Setting("column", f"{best.value},{worst.value}")),
            say("leave one out with {--ignore}"),
            kind=Question,
        )


def _picks(table: Table) -> list[dict[str, Column]]:
    """Each best with the worst beside it. Without any, a column such as 'Choice' is a best."""
    stated = {str(table.role(column)): column for column in table.with_role("best", "worst")}
    if len(stated) == 2:
        return [stated]
    ends = {column: table.role(column) or _end(column) for column in table.with_role(None, "best", "worst")}
    ends |= {column: _end(column) for column in table.data}
    if not {"best", "worst"}.intersection(ends.values()):
        sides = {"winner": "best", "loser": "worst"}
        ends = {column: sides.get(outcomes.side_of(column.name) or "") for column in ends if not _is_numbered(column)}
    found: list[dict[str, Column]] = []
    for column in sorted(ends, key=lambda each: each.position):
        if (end := ends[column]) in ("best", "worst") and column.cells.kinds.any():
            if not found or end in found[-1] or not _may_pair(column, *found[-1].values()):
                found.append({})
            found[-1][end] = column
    return found


def _end(column: Column) -> str | None:
    return None if rank_keys.ordinal(column.name) and column.group else questions.end_named(column.name)


def _is_numbered(column: Column) -> bool:
    return rank_keys.ordinal(column.name) is not None


def _may_pair(column: Column, other: Column) -> bool:
    return column.is_text == other.is_text and (column.group == other.group or not (column.group and other.group))


def _shown(picks: list[Column], others: list[Column]) -> list[Column]:
    """The nearest columns that hold the picks in their own rows: a column an item, or one that lists them."""
    start = min(column.position for column in picks)
    names = {name for column in picks for name in questions.texts_of(column)} - {""}
    runs = _runs_of_items(others, names) + [[_as_list(each)] for each in others if questions.separator_of(each)]
    runs.sort(key=lambda run: (run[0].position > start, min(abs(column.position - start) for column in run)))
    for run in runs:
        if max(map(len, _sets(run))) > 2 and (_positions(picks, run) or _share_named(picks, run) >= _SHARE):
            return run
    return []


def _sets(run: list[Column]) -> list[set[str]]:
    return [
        {loose_key(name) for column, text in zip(run, texts, strict=True) for name in column.part.names_in(text)}
        for texts in zip(*map(questions.texts_of, run), strict=True)
    ]


def _share_named(picks: list[Column], run: list[Column]) -> float:
    """Of the picks, those that name an item of their own row."""
    lines = zip(*map(questions.texts_of, picks), strict=True)
    is_named = [loose_key(name) in own for line, own in zip(lines, _sets(run), strict=True) for name in line if name]
    return sum(is_named) / max(len(is_named), 1)


def _positions(picks: list[Column], run: list[Column]) -> dict[str, int]:
    """The place in its set that each pick stands for, if they are places, as 2, B and 'Option 2' are, and no names."""
    if len(run) < 3 or _share_named(picks, run) >= _ALL_BUT_SLIPS:
        return {}
    if not run[0].is_text and np.mean([len(own) == len(run) for own in _sets(run)]) < _ALL_BUT_SLIPS:
        return {}  # numbers that come twice in a row are no items
    texts = [text for column in picks for text in questions.texts_of(column) if text]
    for keys in (map(str, range(1, len(run) + 1)), ascii_lowercase[: len(run)], (each.name for each in run)):
        places = {loose_key(key): at for at, key in enumerate(keys, 1)}
        if sum(loose_key(text) in places for text in texts) >= _ALL_BUT_SLIPS * len(texts) > 0:
            return places
    return {}


def _runs_of_items(columns: list[Column], picked: set[str]) -> list[list[Column]]:
    """Neighbours whose headers differ only in a number or a last letter; or else that hold names that were picked."""
    runs: list[list[Column]] = []
    for column in columns:
        is_next = runs and column.position - runs[-1][-1].position <= 2 and _stem(column) == _stem(runs[-1][-1])
        if is_next:
            runs[-1].append(column)
        else:
            runs.append([column])
    numbered = [run for run in runs if len(run) > 2]
    by_names = questions.runs(columns, lambda each: each.is_text and picked.intersection(questions.texts_of(each)))
    return numbered or [run for run in by_names if len(run) > 2]


def _stem(column: Column) -> tuple[str, str]:
    return column.group, re.sub(r"(\d+|(?<![A-Za-z])[A-Za-z]|(?<=[a-z])[A-Z])(?=\W*$)", "", column.name)


def _as_list(column: Column) -> Column:
    return questions.with_part(column, separator=questions.separator_of(column))


def _may_stand_alone(table: Table, pair: dict[str, Column]) -> bool:
    """Two picks of the same names, with no column of what was shown. Places between them make a ranking instead."""
    if len(pair) < 2 or not all(column.is_text for column in pair.values()):
        return False
    best, worst = (questions.texts_of(column) for column in pair.values())
    differ = [one != other for one, other in zip(best, worst, strict=True) if one and other]
    is_adjacent = abs(pair["best"].position - pair["worst"].position) == 1
    is_stated = any(map(table.is_given, pair.values()))
    is_worded = all(questions.end_named(column.name) for column in pair.values())
    return is_stated or (is_adjacent and is_worded and sum(differ) >= _SHARE * len(differ) > 0)


def _with_set(table: Table, pair: dict[str, Column], shown: list[Column]) -> Table:
    first = next(iter(pair.values()))
    question, items = f"{first.letter}:{first.letter}", () if shown else _listed(list(pair.values()))
    if not shown and not items:
        table = _with_sets_unknown(table, pair)
    places = _positions(list(pair.values()), shown)
    for end, column in pair.items():
        column = column.reading({text: places[loose_key(text)] for text in column.words() if loose_key(text) in places})
        column = questions.with_part(column, question=question, items=items, is_by_position=bool(places))
        table = table.replacing([column])
        if table.role(column) != end:
            table = table.with_entry(column, Entry(end, say("its header says so")))
    shown = [questions.with_part(column, question=question, separator=column.part.separator) for column in shown]
    return table.replacing(shown).assign(shown, DATA, say("the picks are among its items"))


def _listed(picks: Sequence[Column]) -> tuple[str, ...]:
    """The set, if the question lists it, as in 'Which is best? (Oak, Elm, Ash)'."""
    picked = {loose_key(text) for column in picks for text in questions.texts_of(column)} - {""}
    for text in _LISTED.findall(questions.title_of(picks[0])):
        names = tuple(filter(None, map(str.strip, re.split(r"[,、;/]| or | and ", text.strip(" .")))))
        if len(picked.intersection(map(loose_key, names))) >= _SHARE * len(picked):
            return names
    return ()


def _with_sets_unknown(table: Table, pair: dict[str, Column]) -> Table:
    """A form shows everyone the same set. A rater with several rows saw several, which a column must then name."""
    sets = [column for column in table.free if "set" in words.within("preferences", column.name)]
    table = table if table.find("set") else table.assign(sets[:1], "set", say("its header says so"))
    raters = table.with_role("rater") or [column for column in table.free if words.hint(column.name) == "rater"]
    if raters and raters[0].distinct * 2 <= len(table.rows) and not table.find("set"):
        best, worst = (
            table.setting("column", pair[end], role) for end, role in (("best", "winner"), ("worst", "loser"))
        )
        raise table.origin.error(
            say("the table has the best and the worst of each set, but not what the sets were"),
            say("add a column for each item that was shown"),
            say("name a column of the sets' numbers with {setting}", setting=Setting("column", "set=HEADER")),
            say(
                "give {setting} to use only that the one beat the other",
                setting=Setting("column", f"{best.value},{worst.value}"),
            ),
            kind=Question,
        )
    return table.noting(
        say("The table does not list what was shown, so each set was taken to be the items that anyone picked in it.")
    )


def with_marks(column: Column) -> Column:
    """With such answers as 'Most' and 'Least' as 1 and -1."""
    if column.cells.is_plain or column.distinct > _MOST_WORDS:
        return column
    marks = {text: _MARKS.get(questions.end_named(text) or label(text).casefold()) for text in column.words()}
    return column.reading({text: mark for text, mark in marks.items() if mark})


def holds_marks(column: Column) -> bool:
    cells = column.cells[: questions.ROWS_SEEN]
    return bool(np.isin(cells.numbers, (-1, 0, 1)).sum() >= _SHARE * (cells.kinds >= NUMBER).sum())


def as_marks(table: Table, clues: Clues) -> Table | None:
    """A column an item, in which a row marks one as the best and one as the worst."""
    columns = [with_marks(column) for column in questions.candidates(table)]
    runs = questions.runs(columns, lambda column: column.name and holds_marks(column))
    grids = [grid for run in runs for grid in _by_wording(run) if len(grid) > 2 and _has_one_of_each(grid)]
    for grid in grids:
        start = questions.shared_wording(grid)
        question = f"{grid[0].letter}:{grid[-1].letter}"
        grid = [questions.with_part(each, question=question, items=(each.name[len(start) :].strip(),)) for each in grid]
        table = table.replacing(grid).assign(grid, DATA, say("each row marks one best and one worst"))
    if not grids:
        return None
    if stated := clues.options.get("unranked"):
        unranked = Entry.stated(stated, "unranked")
    elif any((column.cells.numbers == 0).any() for column in table.data):
        unranked = Entry("unseen", say("0 marks the items that were shown and not picked"))
    else:
        unranked = Entry("last", say("only the picks are marked"))
        note = say("Every item of a question, such as {item}, was taken to be shown.", item=quoted(table.data[0].name))
        table = table.noting(note)
    return table.stating(
        layout=Entry("best-worst marks", say("a column is an item, and a row marks two")), unranked=unranked
    )


def _by_wording(run: list[Column]) -> list[list[Column]]:
    """Sets side by side differ in how their headers start, as in 'Set 1: Oak' and 'Set 2: Oak'."""
    grids: dict[str, list[Column]] = {}
    for column in run:
        grids.setdefault(questions.shared_wording([column]), []).append(column)
    return [run] if _has_one_of_each(run) else list(grids.values())


def _has_one_of_each(grid: list[Column]) -> bool:
    marks = np.column_stack([column.cells.numbers[: questions.ROWS_SEEN] for column in grid])
    bests, worsts = (marks == 1).sum(axis=1), (marks == -1).sum(axis=1)
    return bool(((bests == 1) & (worsts == 1)).sum() >= _SHARE * (bests + worsts > 0).sum() > 0)
