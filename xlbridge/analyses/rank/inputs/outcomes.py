"""Read who won, how often, and who was at home."""

import re
from collections.abc import Mapping

import numpy as np

from xlbridge.analyses.rank.inputs.names import Names
from xlbridge.core.arrays import Array
from xlbridge.core.text import quoted
from xlbridge.tables.aliases import fold
from xlbridge.tables.cells import NO_ANSWER, label_key
from xlbridge.tables.table import Column, Labels

A, B, NEITHER, UNKNOWN = range(4)
MOST_COUNT = 10**9

_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SIDES = {"a": A, "b": B, "left": A, "right": B, "first": A, "second": B, "左": A, "右": B}
TIE_WORDS = frozenset(["tie", "tied", "ties", "draw", "drawn", "引き分け", "引分", "무승부"])
_UNDECIDED = "equal,same,both,both good,both bad,neither,=,no preference,no difference,同じ"
_WINNERS = _SIDES | {"1": A, "2": B} | dict.fromkeys([*TIE_WORDS, *map(fold, _UNDECIDED.split(","))], NEITHER)
_CHESS = {"1-0": A, "0-1": B, "1/2-1/2": NEITHER, "½-½": NEITHER, "0.5-0.5": NEITHER}
_FLAGS = dict.fromkeys(("1", "yes", "y", "true"), A) | dict.fromkeys(("0", "no", "n", "false"), NEITHER)
_GROUNDS = _SIDES | _FLAGS | {"-1": B, "home": A, "away": B, "neutral": NEITHER}


def counts(column: Column) -> Array:
    """An empty cell counts none. Halves are allowed, since people enter ties so."""
    numbers = np.asarray(column.numbers("a count"), float)
    _check_points(column, numbers)
    for at in np.flatnonzero((numbers < 0) | (numbers > MOST_COUNT))[:1]:
        fault = "negative" if numbers[at] < 0 else f"over {MOST_COUNT:,}"
        raise column.error(int(at), f"cannot be a count, as it is {fault}; correct it or empty it")
    return np.where(np.isnan(numbers), 0, numbers)


def check_known(column: Column, rows: Array) -> None:
    """In `rows`, which have other counts, N/A may mean none or unknown. A dash is none."""
    for at in np.flatnonzero((column.cells.kinds == NO_ANSWER) & rows):
        if any(map(str.isalpha, str(column.cells.values[at]).replace("ー", ""))):
            raise column.error(int(at), "may mean none or unknown; write 0, or delete the row")


def _check_points(column: Column, numbers: Array) -> None:
    """Where nothing says otherwise, the reader takes the text 1.200 for 1.2. As a count, it is more often 1200."""
    values = column.cells.values
    if values.dtype != object:
        return
    texts = [
        value for value in set(values.tolist()) if isinstance(value, str) and _MAYBE_THOUSANDS.fullmatch(value.strip())
    ]
    is_unclear = np.isin(values, np.array(texts, object)) & (numbers < 1000)
    if is_unclear.any() and not (numbers[~is_unclear] % 1 > 0).any():
        raise column.error(int(is_unclear.argmax()), "may be thousands or decimals; write the count with no point")


def winners(column: Column, items: Names) -> Array:
    """A, B or NEITHER for each row, and UNKNOWN where no answer was given."""
    headers = {fold(each.name): side for side, each in enumerate(items.columns) if each.name}
    grounds = {word: side for header, side in headers.items() for word in ("home", "away") if word in header}
    words = _WINNERS | _CHESS | headers | grounds
    if len(grounds) == 2 and "b" not in map(_word, set(column.cells.texts())):  # football's H, D and A, or 1, X and 2
        words |= {"h": grounds["home"], "a": grounds["away"], "d": NEITHER, "x": NEITHER}
    return _sides(column, items, words, "write one of the two, or tie")


def higher(first: Column, second: Column) -> Array:
    """As `winners`, from the two sides' scores. A game with neither has not been played."""
    a, b = (np.asarray(column.numbers("a score"), float) for column in (first, second))
    for at in np.flatnonzero(np.isnan(a) != np.isnan(b))[:1]:
        raise (second if np.isnan(a[at]) else first).error(int(at), "is its row's only score; give both, or neither")
    return np.select([a > b, a < b, a == b], [A, B, NEITHER], UNKNOWN)


def draws(column: Column) -> Array:
    """Whether each cell says that its row is a tie."""
    labels = Labels.of(column.cells.texts())
    return np.array([_word(name) in {*TIE_WORDS, "d"} for name in labels.names])[labels.codes]


def grounds(column: Column, items: Names) -> Array:
    """1 where a is at home, -1 where b is, and 0 on neutral ground."""
    is_flags = np.isin(column.cells.numbers[column.cells.kinds > NO_ANSWER], (-1, 0, 1)).all()
    way_out = "write the one that was at home, or 1 for the first, -1 for the second and 0 for neither"
    return np.array([1, -1, 0, 0])[_sides(column, items, _GROUNDS, way_out, names_first=not is_flags)]


def flags(column: Column, question: str) -> Array:
    """Yes or no for each row; an empty cell is no."""
    filled = column.cells.kinds > NO_ANSWER
    labels, said = column.keep(filled).labels("answer"), np.zeros(len(filled), bool)
    meanings = np.array([_FLAGS.get(_word(name), UNKNOWN) for name in labels.names], int)[labels.codes]
    for at in np.flatnonzero(filled)[meanings == UNKNOWN][:1]:
        raise column.error(int(at), f"should say whether {question}; write 1 or 0")
    said[filled] = meanings == A
    return said


def _word(name: str) -> str:
    key = label_key(name)
    if (score := key.replace("–", "-").replace(" ", "")) in _CHESS:
        return score
    return key if key.startswith("-") else fold(key)


def _sides(column: Column, items: Names, words: Mapping[str, int], way_out: str, names_first: bool = True) -> Array:
    """Which of its row's items each cell points to, by name or by one of `words`."""
    filled = np.flatnonzero(column.cells.kinds) if not column.cells.kinds.all() else slice(None)
    given = column if isinstance(filled, slice) else column.keep(filled)
    labels, (a, b) = given.labels("item"), (line[filled] for line in items.codes)
    is_blank = np.zeros(len(labels.names), bool)
    is_blank[labels.codes[given.cells.kinds == NO_ANSWER]] = True
    named = _items_named(labels.names, items, words) if names_first else np.full(len(labels.names), -1)
    by_word = np.array([words.get(_word(name), UNKNOWN) for name in labels.names], int)
    item, sides = named[labels.codes], np.where(named < 0, by_word, UNKNOWN)[labels.codes]
    sides = np.where(item == a, A, np.where(item == b, B, sides))
    for at in np.flatnonzero((sides == UNKNOWN) & ~(is_blank & (named < 0))[labels.codes])[:1]:
        first, second = (quoted(items.names[line[at]]) for line in (a, b))
        raise given.error(int(at), f"is neither {first} nor {second}; {way_out}")
    every = np.full(len(column.cells), UNKNOWN)
    every[filled] = sides
    return every


def _items_named(names: list[str], items: Names, words: Mapping[str, int]) -> Array:
    """The item that each name stands for, or -1.

    Among items A, B and C, 'a' is a position, and no slip of case, if the column spells no item exactly.
    """
    spells_items = any(label_key(name) in items.places for name in names)
    places = [items.find(name) if spells_items or _word(name) not in words else None for name in names]
    return np.array([-1 if place is None else place for place in places], int)
