"""What a ranking means: which end is best, whether ties are meant, and what became of the items that it leaves out."""

import re
from collections.abc import Sequence

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.messages import Setting, say
from xlbridge.core.numerals import narrow
from xlbridge.core.text import quoted
from xlbridge.tables.column import Column
from xlbridge.tables.detect import questions, words
from xlbridge.tables.reading import Entry
from xlbridge.tables.schema import Clues
from xlbridge.tables.table import Table

_ORDINAL = re.compile(r"(?:(?P<before>\D*?)[\s_#.]*)(?P<number>\d{1,3})(?P<ending>st|nd|rd|th)?(?P<after>\D*)")
_KEY = re.compile(
    r"(\d+)(?:st|th)?\s*(?:[=:(（]|-\s|is\b|being\b|for\b|as\b|means\b|が|は|を|[은는이가])([^\d,;)）、]{2,40})"
)
_FEWEST_TIED, _TIED_SHARE = 3, 0.1  # of the answers, before repeats are taken for ties and not for slips
_CLEAR = 2.5  # standard deviations


def ordinal(text: str) -> int | None:
    """The place that a header or an answer stands for, as in 'Third', '2nd choice', 'Rank 1' or '1 (best)'."""
    if found := _ORDINAL.fullmatch(narrow(text).casefold()):
        rest = words.within("preferences", f"{found['before']} {found['after']}")
        is_ordinal = found["ending"] or {"rank", "best", "worst"}.intersection(rest)
        return int(found["number"]) if is_ordinal and "display" not in rest else None
    named = words.within("ordinals", text)
    return int(named[0]) if len(named) == 1 and len(text.split()) <= 4 else None


def are_rankings(ranks: Array) -> tuple[Array, Array]:
    """Which lines count up from 1, and which do so with ties: as 1, 2, 2, 4, as 1, 2.5, 2.5, 4, or as 1, 2, 2, 3."""
    ordered = np.sort(ranks, axis=1)
    is_empty, places = np.isnan(ordered), np.arange(1, ranks.shape[1] + 1)
    is_strict = ((ordered == places) | is_empty).all(axis=1)
    ordered, is_empty, is_tied = ordered[~is_strict], is_empty[~is_strict], np.zeros(len(ranks), bool)
    is_new = np.diff(ordered, axis=1, prepend=-np.inf) != 0
    first = np.maximum.accumulate(places * is_new, axis=1)
    last = np.minimum.accumulate(np.where(np.roll(is_new, -1, 1), places, np.inf)[:, ::-1], axis=1)[:, ::-1]
    ways = (first, (first + last) / 2, is_new.cumsum(axis=1))
    is_tied[~is_strict] = np.any([((ordered == way) | is_empty).all(axis=1) for way in ways], axis=0)
    is_tied[~is_strict] &= (is_new & ~is_empty).sum(axis=1) * 2 >= (~is_empty).sum(axis=1)  # fewer levels are ratings
    return is_strict & (~np.isnan(ranks)).any(axis=1), is_tied


def with_ties(table: Table, ranks: Array, clues: Clues) -> Table:
    """A repeated rank in one or two answers is more often a slip than a tie."""
    is_strict, is_tied = are_rankings(ranks)
    if clues.options.get("ties") == "shared":
        return table.stating(repeated_ranks=Entry.stated("ties", "ties"))
    if is_tied.sum() >= max(_FEWEST_TIED, _TIED_SHARE * is_strict.sum()):
        return table.stating(repeated_ranks=Entry("ties", say("many answers have them")))
    if is_tied.any() and (ranks[is_tied] % 1 > 0).any(axis=1).all():
        return table.stating(repeated_ranks=Entry("ties", say("they are written as halves")))
    return table


def with_high(table: Table, columns: Sequence[Column], clues: Clues, are_numbers: bool = True) -> Table:
    """Whether the high ranks, or the later names, are the worse or the better."""
    if stated := questions.stated_high(table, clues, ("worse", "better")):
        return table.stating(high=stated)
    wording = dict.fromkeys(text for column in columns for text in (column.part.question, *column.answers))
    if not are_numbers:
        wording |= dict.fromkeys(column.name for column in columns)
    lines = [narrow(text) for text in (*wording, *(" ".join(line) for line in table.around))]
    keys = [(int(number), end) for line in lines for number, rest in _KEY.findall(line) if (end := _first_end(rest))]
    if keys:
        number, end = min(keys)
        high = "worse" if (number == 1) == (end == "best") else "better"
        return _guessed(table, Entry(high, say("the wording says so")), are_numbers)
    meanings = [meaning for line in lines for meaning in words.within("preferences", line)]
    if _first_end(" ".join(lines)) == "worst" or (are_numbers and "points" in meanings and "rank" not in meanings):
        doubtful = next(line for line in lines if {"worst", "points"}.intersection(words.within("preferences", line)))
        raise questions.ask_which_end(
            table, say("under {wording}, the first rank may be the best or the worst", wording=quoted(doubtful))
        )
    return _guessed(table, Entry("worse", say("a ranking usually starts with the best")), are_numbers)


def _first_end(text: str) -> str | None:
    return next((each for each in words.within("preferences", text) if each in ("best", "worst")), None)


def _guessed(table: Table, high: Entry, are_numbers: bool) -> Table:
    if high.value == "better":
        note = say("Rank 1 was read as the worst; if it is the best, give {setting}.", setting=Setting("high", "worse"))
    elif are_numbers:
        note = say(
            "Rank 1 was read as the best; if it is the worst, give {setting}.", setting=Setting("high", "better")
        )
    else:
        note = say(
            "The first name was read as the best; if it is the worst, give {setting}.",
            setting=Setting("high", "better"),
        )
    return table.stating(high=high).noting(note)


def with_unranked(table: Table, grids: Sequence[Array], clues: Clues) -> Table:
    """`grids` have each question's ranks, with a line an answer and a column an item."""
    if stated := clues.options.get("unranked"):
        return table.stating(unranked=Entry.stated(stated, "unranked"))
    grids = [grid[~np.isnan(grid).all(axis=1)] for grid in grids]
    if not any(np.isnan(grid).any() for grid in grids):
        return table
    if all(_are_unseen(grid, table.fact("high") == "better") for grid in grids if np.isnan(grid).any()):
        note = say(
            "An item that an answer leaves out was read as not shown; if it lost to those that are ranked, give "
            "{setting}.",
            setting=Setting("unranked", "last"),
        )
        return table.stating(unranked=Entry("unseen", say("good items are left out as often as poor ones"))).noting(
            note
        )
    note = say(
        "An item that an answer leaves out was read as worse than those that it ranks; if it was not shown, give "
        "{setting}.",
        setting=Setting("unranked", "unseen"),
    )
    return table.stating(unranked=Entry("last", say("the answers look like each rater's top few"))).noting(note)


def _are_unseen(ranks: Array, is_reversed: bool) -> bool:
    """Where people name their top few, the items that they rank high are also those that they name often."""
    is_named = ~np.isnan(ranks)
    sizes = is_named.sum(axis=1, keepdims=True)
    shares = sizes / ranks.shape[1]
    named = (is_named - shares).sum(axis=0) / np.sqrt((shares * (1 - shares)).sum())
    leads = np.nan_to_num(np.nanmean(ranks, axis=1, keepdims=True) - ranks) * (-1 if is_reversed else 1)
    standing = leads.sum(axis=0) / np.sqrt((leads**2).sum(axis=0) + 1e-9)
    size, n_items = np.linalg.norm(standing), len(standing)
    if named @ named < 0.1 * n_items and len(ranks) >= n_items and (shares < 1).all():
        return True  # more even than chance: a design chose the items
    signal = np.sqrt(max(size**2 - n_items, 0))
    if signal**2 < _CLEAR * np.sqrt(2 * n_items):
        return False
    # By how much naming would follow standing, were the answers the top few.
    expected = np.sqrt((shares * (1 - shares)).sum() * n_items / (sizes - 1).sum()) * signal**2 / size
    return bool(named @ standing / size < expected / 2)
