"""A key to the scale above or below a table, which may be as wide as the table itself."""

import re
from itertools import takewhile

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.numerals import narrow
from xlbridge.tables.cells import EMPTY, NUMBER, TEXT, Cells
from xlbridge.tables.detect.words import hint, meaning
from xlbridge.tables.grid import Grid
from xlbridge.tables.names import family

_ENTRY = re.compile(r"([+-]?\d\d?) ?[=:.)\- ] ?[^\W\d].*|[^\W\d].*?[=(] ?([+-]?\d\d?)\)?", re.DOTALL)
_EQUATION = re.compile(r"[^(<>=]+=[^)]+")
_ROWS_SEEN, _ROWS_COMPARED = 8, 1000
_WIDEST = 24  # a number and its meaning for each of 11 points, and a word or two

# What a row of a legend may be: one cell; words that all differ; the points, with words over or under them; entries
# such as '1: cheap'; or, past doubt, entries such as '1 = cheap' and 'x = round', or words after 'Key'.
_TITLE, _WORDS, _POINTS, _ENTRIES, _KEY = range(1, 6)


def without_legends(grid: Grid) -> Grid:
    """`grid` is compact. Titles stay, as they may be the upper half of a header."""
    grid = _without_lists(grid)
    size = len(grid.rows)
    top, foot = (
        dict(takewhile(lambda each: each[1], ((row, _kind(grid, row)) for row in rows[:_ROWS_SEEN])))
        for rows in (range(size - 2), range(size - 1, 1, -1))
    )
    start = next((row + 1 for row in top if _ends_a_legend(grid, row, top)), 0)
    stop = next((row for row in reversed(foot) if row > start + 1 and _starts_a_legend(grid, row, foot)), size)
    found = [row for row, kind in (top | foot).items() if kind != _TITLE and not start <= row < stop]
    return grid.keep(np.delete(np.arange(size), found)).compact() if found else grid


def _without_lists(grid: Grid) -> Grid:
    """Less the points and their meanings, a row each, at the top or the foot of a table that is clearly wider."""
    size = len(grid.rows)
    for rows in (range(size)[:_WIDEST], range(size)[::-1][:_WIDEST]):
        thin = list(takewhile(lambda row: np.count_nonzero(grid.cells.kinds[row]) <= 2, rows))
        pairs = sorted(row for row in thin if grid.cells[row].count(NUMBER) == grid.cells[row].count(TEXT) == 1)
        if len(pairs) < 3 or len(thin) == len(rows) or np.count_nonzero(grid.cells.kinds[rows[len(thin)]]) < 5:
            continue
        cells = grid.cells[pairs]
        points, words = cells.numbers[cells.kinds == NUMBER], cells.values[cells.kinds == TEXT].tolist()
        is_list = (cells.kinds == cells.kinds[0]).all() and len(set(words)) == len(words) and family(words) is None
        if is_list and _counts(points) and points.min() <= 1:
            titles = [row for row in thin if any(map(_is_called_so, grid.cells[row].texts()))]
            return grid.keep(np.delete(np.arange(size), pairs + titles)).compact()
    return grid


def _is_called_so(text: str) -> bool:
    return meaning("rows", text) == "legend"


def _counts(numbers: Array) -> bool:
    return len(numbers) > 2 and set(np.diff(numbers)) in ({1}, {-1})


def _kind(grid: Grid, row: int) -> int:
    """0 for a row that is no part of a legend."""
    cells = grid.cells[row]
    if (filled := np.count_nonzero(cells.kinds)) == 1 or filled > _WIDEST:
        return _TITLE * int(filled == 1 and cells.count(TEXT))
    texts = [narrow(text) for text in cells[cells.kinds != EMPTY].texts()]
    is_called_so = _is_called_so(texts[0])
    if hint(texts[0]) in ("sample", "rater"):  # a header
        return 0
    texts = texts[is_called_so:]
    if cells.count(NUMBER) == cells.count(TEXT) - is_called_so > 2:  # the numbers may have cells of their own
        texts = [f"{number} {word}" for number, word in zip(texts[::2], texts[1::2], strict=False)]
    elif cells.count(NUMBER):
        if is_called_so and cells.count(TEXT) > 1:
            return _KEY
        return _POINTS * (_has_its_ends(cells) or any(_explains(grid, other, row) for other in (row - 1, row + 1)))
    entries = [entry for entry in map(_ENTRY.fullmatch, texts) if entry]
    steps = np.diff([int(entry[1] or entry[2]) for entry in entries])
    if len(entries) >= max(len(texts) - 1, 2) and ((steps > 0).all() or (steps < 0).all()):
        return _KEY if is_called_so or all("=" in entry[0] for entry in entries) else _ENTRIES
    if entries or cells.count(NUMBER) or len(set(texts)) < len(texts):
        return 0
    return _KEY if is_called_so or all(map(_EQUATION.fullmatch, texts)) else _WORDS


def _has_its_ends(cells: Cells) -> bool:
    """As on the questionnaire: cheap, 1, 2, 3, 4, 5, luxurious."""
    line = cells[cells.kinds != EMPTY]
    return bool((line.kinds[[0, -1]] == TEXT).all()) and _counts(line.numbers[1:-1])


def _explains(grid: Grid, words: int, points: int) -> bool:
    """Whether one row counts, and the other has words at both ends of the count."""
    if not 0 <= words < len(grid.rows) or abs(grid.rows[words] - grid.rows[points]) > 1:
        return False
    places, kinds = np.flatnonzero(grid.cells.kinds[points] == NUMBER), grid.cells.kinds[words]
    if not _counts(grid.cells.numbers[points, places]) or NUMBER in kinds or (kinds[places[[0, -1]]] != TEXT).any():
        return False
    return not _ENTRY.fullmatch(narrow(grid.cells.values[words, places[0]]))


def _ends_a_legend(grid: Grid, row: int, kinds: dict[int, int]) -> bool:
    """A header may look the same, but it has data under it rather than another header."""
    header, kind = grid.cells[row + 1], max(kinds[above] for above in range(row + 1))
    names = header[header.kinds != EMPTY][:_WIDEST].texts()
    is_known = hint(names[0]) in ("sample", "rater")
    is_numbering = _numbers_the_columns(grid, row + 1, is_known)
    if kind == _TITLE or not (is_numbering or (not header.count(NUMBER) and _kind(grid, row + 1) < _POINTS)):
        return False
    below = grid.cells[row + 2 : row + 2 + _ROWS_COMPARED]
    has_numbers, heads_words = below[:3].count(NUMBER) > 0, _are_foreign(grid.cells[row + 1 : row + 2], below)
    if not (has_numbers or heads_words or (is_known and kind == _KEY)):
        return False
    is_plain_header = is_known or is_numbering or family(names) is not None
    if grid.rows[row + 1] > grid.rows[row] + 1:
        return kind > _WORDS or is_plain_header or heads_words
    # The upper half of a header touches it too, but lacks the corner or has gaps where its cells are merged.
    places = np.flatnonzero(grid.cells.kinds[row])
    if kind == _WORDS:
        is_a_value = names[0] in below[:, 0].texts()  # such as the occupation 'student'
        return is_known and not is_a_value and bool(np.isin(np.flatnonzero(header.kinds), places).all())
    may_be_merged = kinds[row] == _ENTRIES and np.ptp(places) >= len(places)
    is_wider = len(set(names)) == len(names) > len(places)
    return kinds[row] == _KEY or (not may_be_merged and (is_plain_header or is_wider))


def _numbers_the_columns(grid: Grid, row: int, is_known: bool) -> bool:
    """Whether a row counts upwards, and its corner or the lower numbers under it show that it is no data."""
    cells, below = grid.cells[row], grid.cells[row + 1 : row + 1 + _ROWS_SEEN]
    numbers = cells.numbers[cells.kinds == NUMBER]
    if len(numbers) < 3 or (np.diff(numbers) != 1).any():
        return False
    has_corner = is_known or (cells.kinds[0] == EMPTY and below.kinds[0, 0] == TEXT)
    return bool(has_corner or (numbers[0] == 1 and len(below) > 2 and not (below.numbers >= numbers[-1]).any()))


def _starts_a_legend(grid: Grid, row: int, kinds: dict[int, int]) -> bool:
    """A legend has words that the rows above would not. Without an empty row before it, it must explain something."""
    legend, above = grid.cells[row:], grid.cells[1:row]
    near = above.kinds[-_ROWS_SEEN:]
    misplaced = ((legend.kinds == TEXT) & (near != TEXT).all(axis=0)).sum(axis=1).max() if NUMBER in near[-1] else 0
    if kinds[row] == _KEY and _equations(legend[0]) > 1 and not _equations(above[-_ROWS_COMPARED:]):
        return True
    if grid.rows[row] == grid.rows[row - 1] + 1:
        has_points = kinds[row] >= _POINTS or (kinds[row] == _WORDS and kinds.get(row + 1) == _POINTS)
        return bool(has_points and misplaced > 1)
    kind = max(kinds[below] for below in range(row, len(grid.rows)))
    return bool(misplaced > (0 if kind > _WORDS else 2)) or (kind > _TITLE and _are_foreign(legend, above))


def _equations(cells: Cells) -> int:
    return sum("=" in text for text in cells.values[cells.kinds == TEXT].tolist())


def _are_foreign(rows: Cells, data: Cells) -> bool:
    """Whether all in some rows is new to its column of the data, where three or more columns repeat a few values."""
    repeating = 0
    for at in np.flatnonzero(rows.kinds.any(axis=0))[:_WIDEST]:
        known = data.values[data.kinds[:, at] != EMPTY, at].tolist()
        if not set(known).isdisjoint(rows.values[:, at].tolist()):
            return False
        repeating += 0 < len(set(known)) * 2 <= len(known)
    return repeating > 2
