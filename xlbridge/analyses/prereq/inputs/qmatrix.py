"""The Q-matrix: which components each item needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from xlbridge.analyses.prereq.inputs import scores, tags
from xlbridge.analyses.prereq.inputs.marked import check_size
from xlbridge.core.arrays import Array
from xlbridge.core.errors import InputError
from xlbridge.core.numerals import narrow
from xlbridge.core.text import listed, quoted
from xlbridge.tables.aliases import classroom_role, family, fold, stem
from xlbridge.tables.cells import EMPTY, NUMBER, TEXT, category_key, label, label_key
from xlbridge.tables.first_row import with_true_header, without_repeated_headers
from xlbridge.tables.summaries import edge_titles, without_summaries
from xlbridge.tables.table import Column, Labels, Table

_TICKS = frozenset({"true", "yes", "y", "x", "×", "o", "○", "〇", "◯", "●", "✓", "✔", "v", "*"})
_NO_TICKS = frozenset({"false", "no", "n"})
_CROSSES, _CIRCLES = frozenset("x×"), frozenset("o○〇◯")
_ABOUT_ITEMS = frozenset({"weight", "difficulty", "level", "重み", "難易度", "가중치", "난이도"})


@dataclass(frozen=True, eq=False)
class QMatrix:
    """`needs` is [item, component], and `maxima` is NaN for an item whose maximum score is not given.

    Until `facing` has seen the answers, the sides may be the wrong way round. `maxima_across` and `corner_says_kc`
    are for that case: what a row of maxima gave each column, and whether the rows are headed as components.
    """

    items: list[str]
    components: list[str]
    needs: Array
    maxima: Array
    remarks: list[str]
    maxima_across: Array
    corner_says_kc: bool = False

    def facing(self, answered: Sequence[str]) -> "QMatrix":
        """The same with a row for each of the `answered` items, where its columns or lists in its rows name them."""
        down, across = (len(set(map(tags.Lookup(side), answered)) - {None}) for side in (self.items, self.components))
        if not across or across + self.corner_says_kc <= down:
            return self._with_lists_split(tags.Lookup(answered))
        notes = [*self.remarks, "The Q-matrix was read with a row a component and a column an item."]
        return QMatrix(self.components, self.items, self.needs.T, self.maxima_across, notes, self.maxima)

    def _with_lists_split(self, find: tags.Lookup) -> "QMatrix":
        """A test's plan has a row a topic, with 'Q1, Q2' beside it."""

        def split(text: str) -> list[str]:
            parts = [] if find(text) is not None else tags.parts(text)
            return parts if len(parts) > 1 and any(find(part) is not None for part in parts) else [text]

        named = list(map(split, self.items))
        if max(map(len, named)) == 1:
            return self
        items, rows = Labels.of(list(chain(*named))), np.repeat(np.arange(len(named)), list(map(len, named)))
        needs = np.zeros((len(items.names), len(self.components)), bool)
        np.logical_or.at(needs, items.codes, self.needs[rows])
        # Beside a list, a maximum may be each item's or their sum.
        maxima, own = np.full(len(needs), np.nan), np.where(np.bincount(rows) == 1, self.maxima, np.nan)
        np.fmax.at(maxima, items.codes, own[rows])
        return replace(self, items=items.names, needs=needs, maxima=maxima)

    def rows_for(self, names: Sequence[Sequence[str]], error: Callable[[int, str], InputError]) -> Array:
        """The row of each item, which may go by several names. `error` is given the item and its problem."""
        find = tags.Lookup(self.items)
        rows = [next((row for row in map(find, each) if row is not None), None) for each in names]
        if None in rows:
            raise error(rows.index(None), "is not an item of the Q-matrix; add it there, or remove it here")
        return np.array(rows, int)

    def notes(self, used: Array) -> list[str]:
        """What the user should know of the rows other than `used`, and of used rows with no component."""
        is_used = np.isin(np.arange(len(self.items)), used)
        kinds = {
            "In the Q-matrix, but not among the answers": ~is_used,
            "Left out, as the Q-matrix gives them no component": is_used & ~self.needs.any(axis=1),
        }
        names = {why: [quoted(self.items[at]) for at in np.flatnonzero(chosen)] for why, chosen in kinds.items()}
        return self.remarks + [f"{why}: {listed(items, 10)}." for why, items in names.items() if items]


def read(table: Table) -> QMatrix:
    """From a table of items by components, or of `item`, `kc` pairs."""
    table, across = _without_maxima(_with_true_header(replace(table, roles={}, meaning=classroom_role)))
    table = _without_totals(table)
    found = (*table.with_role("max"), *table.with_role("correct"))
    maximum = next((each for each in found if _holds_maxima(each.name, each.cells.numbers)), None)
    items, column = _items(table)
    skipped = [column, maximum, *table.with_role("item")]
    others = [each for each in table.columns if each not in skipped and not _is_aside(table, each)]
    if not others or not len(table.rows):
        raise table.origin.error(
            "the Q-matrix does not say which items need which components; "
            "give it the columns 'item' and 'kc', or a row an item and a column a component"
        )
    named = [each for each in others if "kc" in map(classroom_role, (each.name, stem(each.name) or ""))]
    is_pairs = len(others) == 1 and table.role(others[0]) == "kc"  # whose components may be called X and Y, or 0 and 1
    naming = [each for each in named or others[: len(others) == 1] if is_pairs or not _holds_ticks(each)]
    notes: list[str] = []
    if naming and (len(others) == 1 or any(each.is_text for each in naming) or not stem(naming[0].name)):
        components, rows, codes = _from_pairs([each for each in naming if each.is_text] or naming, notes)
    else:
        components, rows, codes = _from_ticks([each for each in others if _holds_ticks(each) or not each.is_text])
    check_size(table.origin, *sorted((len(items.names), len(components)), reverse=True))  # it may be on its side
    needs, maxima = np.zeros((len(items.names), len(components)), bool), np.full(len(items.names), np.nan)
    needs[items.codes[rows], codes] = True
    if not needs.any():
        raise table.origin.error(
            "the Q-matrix gives no item a component; head the column of components 'kc', "
            "or put a 1 where an item needs one"
        )
    if maximum:
        np.fmax.at(maxima, items.codes, scores.maxima(maximum))
    maxima_across = np.array([across.get(name, np.nan) for name in components])
    corner_says_kc = bool(column and table.role(column) == "kc")
    return QMatrix(items.names, components, needs, maxima, notes, maxima_across, corner_says_kc)


def _with_true_header(table: Table) -> Table:
    """The first row is a header if it says 'item', and data if it is Q1 over Q2 and Q3."""
    first = table.columns[0]
    if table.role(first):
        return without_repeated_headers(table)
    is_one_of_them = (kind := stem(first.name)) and kind == family(first.cells.texts())
    return table.without_header() if is_one_of_them else with_true_header(table)


def _holds_maxima(name: str, numbers: Array) -> bool:
    """Points and Maximum are topics too, which some items need and most do not."""
    if (role := classroom_role(name)) == "correct":
        return bool((numbers > 0).all())
    is_topic = 0 < (numbers == 1).mean() <= 0.5 and not (numbers % 1 > 0).any() and not (numbers > 1).any()
    return role == "max" and not is_topic


def _without_maxima(table: Table) -> tuple[Table, dict[str, float]]:
    """A Q-matrix on its side has the maxima in a row. They come back by their header."""
    for row, title in edge_titles(table).items():
        if classroom_role(title) not in ("max", "correct"):
            continue
        columns = [column for column in table.columns if column.cells.kinds[row] != TEXT]
        if len(columns) > 1 and _holds_maxima(title, np.array([column.cells.numbers[row] for column in columns])):
            maxima = {column.name: scores.maxima(column.keep(slice(row, row + 1)))[0] for column in columns}
            return table.leaving_out([row]), maxima
    return table, {}


def _without_totals(table: Table) -> Table:
    """Mean, Median and Range are topics too, in a row of nothing but ticks."""
    titles = {row: title for row, title in edge_titles(table).items() if classroom_role(title) != "background"}
    ticked = [
        label_key(title)
        for row, title in titles.items()
        if not any(column.cells.numbers[row] > 1 or column.cells.numbers[row] % 1 > 0 for column in table.columns)
    ]
    return without_summaries(table, spared=ticked)


def _is_aside(table: Table, column: Column) -> bool:
    """A column such as 'Total', 'No.' or an empty 'Notes'. A topic of such a name has both ticks and gaps."""
    if table.role(column) not in ("background", "summary", "class") and fold(column.name) not in _ABOUT_ITEMS:
        return False
    numbers = column.cells.numbers
    return not column.cells.count(NUMBER, TEXT) or bool((numbers > 0).all() or (numbers > 1).sum() > 1)


def _items(table: Table) -> tuple[Labels, Column | None]:
    """The items of a Q-matrix that does not name them are numbered, as are those of a gradebook with no header."""
    column = table.find("item")
    if column is None and table.margin and _holds_ticks(table.columns[0]):
        return Labels.of(table.margin_texts), None
    if column is None and _holds_ticks(table.columns[0]):
        return Labels.numbered(len(table.rows)), None
    column = column or table.columns[0]
    return column.labels("item"), column


def _words(column: Column) -> list[str]:
    return [narrow(text).casefold() for text in column.cells.texts()]


def _holds_ticks(column: Column) -> bool:
    """Whether most of the column is 0, 1 or a tick. A few bad cells are left for `_from_ticks` to name."""
    is_tick = np.isin(column.cells.numbers, (0, 1)) | np.isin(_words(column), [*_TICKS, *_NO_TICKS])
    return bool(is_tick.sum() >= 0.75 * column.cells.count(NUMBER, TEXT))


def _from_pairs(columns: list[Column], notes: list[str]) -> tuple[list[str], Array, Array]:
    """The components, and the row and the component of each pair. 'Skill 1' and 'Skill 2' both count."""
    kinds = [stem(column.name) or fold(column.name) for column in columns]
    chosen = tags.finest([columns[kinds.index(kind)] for kind in dict.fromkeys(kinds)], notes)
    columns = [column for column, kind in zip(columns, kinds, strict=True) if kind == kinds[columns.index(chosen)]]
    filled = [np.flatnonzero((column.cells.kinds != EMPTY) | (column is chosen)) for column in columns]
    found = [column.keep(rows).labels("component") for column, rows in zip(columns, filled, strict=True)]
    cells = Labels.of([each.names[code] for each in found for code in each.codes]).merged(category_key)
    components, named = tags.components(cells.names, notes)
    rows = np.repeat(np.concatenate(filled), [len(named[code]) for code in cells.codes])
    return components, rows, np.array([each for code in cells.codes for each in named[code]], int)


def _from_ticks(columns: list[Column]) -> tuple[list[str], Array, Array]:
    words = [_words(column) for column in columns]
    # Beside circles, as in Japan and Korea, a cross means no.
    ticks = _TICKS - _CROSSES if any(_CIRCLES.intersection(each) for each in words) else _TICKS
    ticked = np.zeros((len(columns), len(words[0]) if words else 0), bool)
    for at, (column, texts) in enumerate(zip(columns, words, strict=True)):
        is_known = np.isin(column.cells.numbers, (0, 1)) | np.isin(texts, [*_TICKS, *_NO_TICKS])
        for row in np.flatnonzero(~is_known & (column.cells.kinds >= NUMBER))[:1].tolist():
            raise column.error(row, "is not 1 or 0; put a 1 where the item needs the component, or remove the column")
        ticked[at] = (column.cells.numbers == 1) | np.isin(texts, list(ticks))
    components = Labels.of([column.name or label(at) for at, column in enumerate(columns, 1)])
    numbers, rows = np.nonzero(ticked)
    return components.names, rows, components.codes[numbers]
