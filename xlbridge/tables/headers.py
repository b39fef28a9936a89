"""Headers of more than one row: merged cells, and the extra rows of survey tools."""

import re
from dataclasses import dataclass
from itertools import accumulate, takewhile

import numpy as np

from xlbridge.tables.cells import DATE, EMPTY, NUMBER, TEXT
from xlbridge.tables.grid import Grid

_QUALTRICS_JSON = '{"ImportId"'
_QUALTRICS_QUESTION = re.compile(r"(\d+_)?Q(ID)?\d")
_QUALTRICS_LOOP = re.compile(r"\d+_")
_QUALTRICS_ROW = re.compile(r"(.+)_\d+")
# Timers, the order of display, and what was typed beside 'Other'.
_QUALTRICS_EXTRA = re.compile(r".*_(First Click|Last Click|Page Submit|Click Count|TEXT|DO(_.*)?)")
_SURVEYMONKEY_PLACEHOLDERS = ("Response", "Open-Ended Response")
# From Google Forms and LimeSurvey, which may put its own code in front.
_BRACKETED_ROW = re.compile(r"(?:\w+\[\w+\]\. )?(.*?)\s*\[((?:[^\[\]]|\[[^\[\]]*\])+)\]", re.DOTALL)
_ROWS_SEEN = 50


@dataclass(frozen=True)
class Header:
    """Each column's name, and what stands over it: a merged cell or a grid question. `rows` is its height."""

    names: list[str]
    groups: list[str]
    rows: int = 1


def read_header(grid: Grid, above: list[str]) -> Header:
    """The header at the top of a compact grid. `above` is the row right over that, if there is one."""
    first, second, third = ([*grid.cells[row].texts()] if row < len(grid.rows) else [""] for row in range(3))
    has_json = third[0].startswith(_QUALTRICS_JSON)
    if has_json or (first[0], second[0]) == ("StartDate", "Start Date"):
        return _qualtrics(first, second, rows=2 + has_json)
    if len(grid.rows) > 2 and _continues_header(grid, second):
        return _two_rows(first, second, rows=2)
    return _two_rows(above, first, rows=1) if any(above[1:]) else Header(first, [""] * len(first))


def grid_question(name: str) -> tuple[str, str] | None:
    """The question and the row of a header such as 'How does it look? [Kettle A]'."""
    parts = name.endswith("]") and _BRACKETED_ROW.fullmatch(name)
    return (parts[1], parts[2].strip()) if parts else None


def _qualtrics(ids: list[str], texts: list[str], rows: int) -> Header:
    """A question goes by its text, and any other column by its id. A grid's rows are 'Question - row'."""
    pairs = [("", name) for name in ids]
    questions: dict[str, list[int]] = {}
    for at, name in enumerate(ids):
        row = _QUALTRICS_ROW.fullmatch(name)
        if (_QUALTRICS_QUESTION.match(name) or (row and " - " in texts[at])) and not _QUALTRICS_EXTRA.fullmatch(name):
            questions.setdefault(row[1] if row else name, []).append(at)
    for name, places in questions.items():
        rows_parts = [texts[at].removesuffix(" - Selected Choice").split(" - ") for at in places]
        # A question may hold a dash itself, so it is all that its rows share. A loop puts its subject first.
        shared = takewhile(lambda alike: len(set(alike)) == 1, zip(*(parts[:-1] for parts in rows_parts), strict=False))
        cut = len(list(shared)[: 1 if len(places) == 1 or _QUALTRICS_LOOP.match(name) else None])
        for at, parts in zip(places, rows_parts, strict=True):
            pairs[at] = " - ".join(parts[:cut]), " - ".join(parts[cut:])
    return Header([name for _, name in pairs], [group for group, _ in pairs], rows)


def _continues_header(grid: Grid, texts: list[str]) -> bool:
    """Whether the second row holds sub-headings: words with no label before them, some under no heading."""
    head, row, body = grid.cells[0], grid.cells[1], grid.cells.kinds[2 : 2 + _ROWS_SEEN]
    if head.count(NUMBER) > head.count(TEXT) or row.count(NUMBER, DATE) or not row.count(TEXT):
        return False
    has_no_label = row.kinds[0] == EMPTY and (body[:, 0] != EMPTY).all()
    fills_gaps = ((head.kinds == EMPTY) & (row.kinds != EMPTY)).any()
    return bool(has_no_label and (fills_gaps or np.isin(texts, _SURVEYMONKEY_PLACEHOLDERS).any()))


def _two_rows(upper: list[str], lower: list[str], rows: int) -> Header:
    """A merged cell has its text only above its first column."""
    groups = [upper[at] for at in accumulate((at if text else 0 for at, text in enumerate(upper)), max)]
    lower = ["" if name in _SURVEYMONKEY_PLACEHOLDERS else name for name in lower]
    return Header(
        [name or over for name, over in zip(lower, upper, strict=True)],
        [group if name and name != group else "" for name, group in zip(lower, groups, strict=True)],
        rows,
    )
