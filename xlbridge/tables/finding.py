"""Find the table among a sheet's titles, notes and stray cells."""

import re
from dataclasses import replace

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.core.text import counted, listed
from xlbridge.tables.addresses import Area, cell_address
from xlbridge.tables.aliases import stem
from xlbridge.tables.cells import DATE, NUMBER, TEXT, label
from xlbridge.tables.grid import Grid
from xlbridge.tables.headers import read_header
from xlbridge.tables.legends import without_legends
from xlbridge.tables.table import Column, Table

_ROWS_SEEN = 200
_CAPTION = re.compile(r".*[:：=]\s*", re.DOTALL)
_NOTE = re.compile(
    r"\W+$|[*※†#(（]|(notes?|source|nb|注|出典|備考|주|출처|비고)\s*\d*\s*[:：.)）]|.*[=＝]", re.IGNORECASE
)


def find_table(sheet: Grid, area: Area | None = None) -> Table | None:
    """The table on a sheet, or in an area of it. None if no cell is filled."""
    whole = (sheet.within(area) if area else sheet).compact()
    if not len(whole.rows):
        return None
    rest = without_legends(whole)
    rows = _Rows(rest)
    top = rows.top()
    grid = rest.keep(slice(top, rows.bottom(top))).compact()
    if area is None:
        grid = grid.keep(columns=_main_columns(grid)).compact()
    is_adjacent = top > 0 and rest.rows[top - 1] + 1 == grid.rows[0] and not rows.is_fact(top - 1)
    header = read_header(grid, rest.cells[top - 1][np.isin(rest.columns, grid.columns)].texts() if is_adjacent else [])
    body = slice(header.rows, None)
    columns = tuple(
        Column(header.names[at], header.groups[at], position, grid.cells[body, at], grid.rows[body], grid.origin)
        for at, position in enumerate(grid.columns.tolist())
    )
    notes = (*_left_out(whole, grid), *_hidden(grid))
    table = Table(columns, grid.rows[body], grid.origin, grid.cells[0], int(grid.rows[0]), notes=notes)
    if area is None:
        return table
    used = range(area.rows.start, min(area.rows.stop, int(sheet.rows[-1]) + 1))
    return replace(table, pointed=Area(used, area.columns), margin=_margin(sheet, used, area.columns.start))


class _Rows:
    """What each row of a compact grid looks like, beside the table's usual row."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.filled = grid.filled
        self.sizes = self.filled.sum(axis=1)
        self.numbers = (grid.cells.kinds == NUMBER).sum(axis=1)
        self.gap_above = np.diff(grid.rows, prepend=grid.rows[0] - 1) > 1
        self._gaps = self.gap_above.cumsum()
        # The size of the row that the middle cell stands in, which many short notes do not drag down.
        ordered = np.sort(self.sizes)
        self.usual = int(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2, side="right")])
        self.main = self.filled[self.sizes * 2 > self.usual].any(axis=0)

    def first_text(self, row: int) -> str:
        at = self.filled[row].argmax()
        return label(self.grid.cells.values[row, at]) if self.grid.cells.kinds[row, at] == TEXT else ""

    def is_caption(self, row: int) -> bool:
        """Such as 'Date:' followed by a date."""
        return bool(self.sizes[row] < self.usual and _CAPTION.fullmatch(self.first_text(row)))

    def is_fact(self, row: int) -> bool:
        """Such as 'Raters' followed by 8, which is no upper half of a header even where it touches one."""
        texts = self.grid.cells[row, self.filled[row]][:3].texts()
        is_pair = len(texts) == 2 and bool(self.filled[row, 0] and self.first_text(row))
        return is_pair and (self.is_caption(row) or not any(map(str.isalpha, texts[1])))

    def is_short(self, row: int) -> bool:
        return bool(self.sizes[row] * 2 <= self.usual) or self.is_caption(row)

    def holds_data(self, row: int) -> bool:
        """Whether a short row is like a sample with few ratings, rather than a key or a line such as 'Raters, 8'."""
        middle = len(self.sizes) // 2
        kinds, usual = self.grid.cells.kinds[row, self.main], self.grid.cells.kinds[middle, self.main]
        labelled = usual[0] == TEXT
        numbers = kinds[int(labelled) :] == NUMBER
        if self.is_caption(row) or not numbers.any() or (kinds[1:] == TEXT).sum() > (usual[1:] == TEXT).sum():
            return False
        is_apart = self._gaps[row] != self._gaps[middle]
        if not labelled or not is_apart:
            return True
        own = stem(self.first_text(row))
        return bool(
            self.first_text(row) and (numbers.sum() > 1 or (own is not None and own == stem(self.first_text(middle))))
        )

    def top(self) -> int:
        top = next(row for row in range(len(self.sizes)) if not self.is_short(row))
        while top + 1 < len(self.sizes) and self._heads_better(top + 1):
            top += 1
        numbers = self.grid.cells.numbers[top, self.grid.cells.kinds[top] == NUMBER]
        is_numbering = len(numbers) > 5 and (np.diff(numbers) == 1).all()
        if len(numbers) * 2 > self.sizes[top] and not is_numbering:  # no header, so short rows above may be data
            while top and self.holds_data(top - 1) and not self.gap_above[top]:
                top -= 1
        return top

    def _heads_better(self, row: int) -> bool:
        """Whether the row above this one is only a long title, or the upper half of the header."""
        return bool(
            not self.numbers[row]
            and self.grid.cells[row].count(TEXT) >= self.sizes[row - 1]
            and (self.filled[row] & ~self.filled[row - 1]).any()
            and (self.gap_above[row] or self.numbers[row:].any())
            and not self._is_first_case(row)
        )

    def _is_first_case(self, row: int) -> bool:
        """Whether the row above lacks only its corner, and the words of this one come again in their columns."""
        if not self.filled[row - 1, 1:].all():
            return False
        values = self.grid.cells.values[row : row + _ROWS_SEEN, 1:]
        return bool(values.size and (values[1:] == values[0]).any(axis=0).mean() >= 0.5)

    def bottom(self, top: int) -> int:
        end = row = len(self.sizes)
        while (row := row - 1) > top and self.is_short(row) and not self.holds_data(row):
            if self.gap_above[row] or self._is_note(row, top):
                end = row
        return end

    def _is_note(self, row: int, top: int) -> bool:
        """Tell a note right under the table from a last row that has only its label."""
        if self.is_caption(row) or not self.filled[row, self.main].any():
            return True
        text, above = self.first_text(row), [self.first_text(at) for at in range(max(top, row - 20), row)]
        if _NOTE.match(text) and not any(map(_NOTE.match, above)):
            return True
        return len(text) > 12 + 2 * max(map(len, above))


def _main_columns(grid: Grid) -> slice:
    """The table less any notes beside it: thinly filled blocks, set off by an empty column."""
    filled = grid.filled
    blocks = np.split(np.arange(len(grid.columns)), np.flatnonzero(np.diff(grid.columns) > 1) + 1)
    tallest = filled.sum(axis=0).max()

    def belongs(block: Array) -> bool:
        body = grid.cells[1:, block[0] : block[-1] + 1]
        is_headed_data = filled[0, block].all() and body.count(NUMBER) and not body.count(TEXT, DATE)
        return bool(is_headed_data or filled[:, block].sum(axis=0).max() * 2 > tallest)

    kept = blocks if len(blocks) == 1 else [block for block in blocks if belongs(block)]
    return slice(kept[0][0], kept[-1][-1] + 1)


def _margin(sheet: Grid, rows: range, first_column: int) -> dict[int, str]:
    """The names just left of a range."""
    beside = sheet.within(Area(rows, range(first_column - 1, first_column))).compact()
    if not len(beside.rows) or beside.cells.count(TEXT) * 2 <= len(beside.rows):
        return {}
    return dict(zip(beside.rows.tolist(), beside.cells[:, 0].texts(), strict=True))


def _left_out(whole: Grid, table: Grid) -> list[str]:
    """A note on the cells below and beside the table. Titles need none."""
    outside = whole.filled & (whole.rows >= table.rows[0])[:, None]
    outside[np.ix_(np.isin(whole.rows, table.rows), np.isin(whole.columns, table.columns))] = False
    cells = [cell_address(whole.rows[row], whole.columns[column]) for row, column in np.argwhere(outside)]
    return [f"Left out as notes outside the table: {whole.origin.qualified(listed(cells))}."] if cells else []


def _hidden(grid: Grid) -> list[str]:
    counts = {
        "hidden or filtered row": len(grid.hidden_rows.intersection(grid.rows.tolist())),
        "hidden column": len(grid.hidden_columns.intersection(grid.columns.tolist())),
    }
    found = [counted(number, what) for what, number in counts.items() if number]
    return [f"The table includes {listed(found)}, as Excel's own functions would."] if found else []
