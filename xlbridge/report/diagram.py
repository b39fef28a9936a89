"""A tree drawn in cells, from left to right: boxes, joined by borders.

Cells need no font of ours, stay sharp in print, and go wherever the sheet goes. A box is two cells, one above the
other, and its lines leave from between them. Two narrow columns between the levels carry the lines.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from openpyxl.styles import Border, Side

from xlbridge.core.text import one_line
from xlbridge.report import layout, palette
from xlbridge.report.blocks import Box, Diagram
from xlbridge.report.styles import Look, Pen

_LINE = Side("thin", "FF" + palette.MUTED)
_TITLE = Look(bold=True, align="center", wrap=True)
_DETAIL = Look(10, align="center")
_LONGEST_TITLE = 300
_LINE_HEIGHT = 14
_GAP_HEIGHT = 7


@dataclass(frozen=True)
class _Placed:
    """`row` is the box's upper cell. Rows and columns count from 0, within the diagram."""

    box: Box
    row: int
    column: int
    children: tuple["_Placed", ...]

    def walk(self) -> Iterator["_Placed"]:
        yield self
        for child in self.children:
            yield from child.walk()


def _place(box: Box, column: int, leaf_rows: Iterator[int]) -> _Placed:
    children = tuple(_place(child, column + 3, leaf_rows) for child in box.children)
    return _Placed(box, (children[0].row + children[-1].row) // 2 if children else next(leaf_rows), column, children)


def draw(diagram: Diagram, pen: Pen, top: int, widths: list[float]) -> list[float]:
    """Draw from the sheet's row `top` down. Returns the height of each row."""
    boxes = list(_place(diagram.root, 0, count(1, 3)).walk())
    heights: list[float] = [_GAP_HEIGHT] * (max(each.row for each in boxes) + 3)
    borders: dict[tuple[int, int], set[str]] = defaultdict(set)
    for each in boxes:
        lines = (one_line(each.box.title, _LONGEST_TITLE), _TITLE, "top"), (each.box.detail, _DETAIL, "bottom")
        for row, (text, look, edge) in enumerate(lines, each.row):
            pen.put(top + row, each.column + 1, text, replace(look, fill=each.box.shade.fill, ink=each.box.shade.ink))
            borders[row, each.column] |= {"left", "right", edge}
            line_count = layout.line_count(text, widths[each.column]) if look.wrap else 1
            heights[row] = max(heights[row], line_count * _LINE_HEIGHT + 1)
        for row, column, edge in _connections(each):
            borders[row, column].add(edge)
    for (row, column), edges in borders.items():
        pen.sheet.cell(top + row, column + 1).border = Border(**dict.fromkeys(edges, _LINE))
    return heights


def _connections(parent: _Placed) -> Iterator[tuple[int, int, str]]:
    if parent.children:
        yield parent.row, parent.column + 1, "bottom"
        for row in range(parent.children[0].row + 1, parent.children[-1].row + 1):
            yield row, parent.column + 2, "left"
        for child in parent.children:
            yield child.row, parent.column + 2, "bottom"
