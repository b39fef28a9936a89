"""Headers of more than one row: merged cells, and the extra rows of survey tools."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile

import numpy as np

from xlbridge.core.messages import say
from xlbridge.tables.cells import DATE, EMPTY, NUMBER, TEXT, Cells
from xlbridge.tables.grid import Grid

_QUALTRICS_JSON = re.compile(r"""\{["']ImportId""")
_QUALTRICS_QUESTION = re.compile(r"(\d+_)?Q(ID)?\d")
_QUALTRICS_LOOP = re.compile(r"\d+_")
_QUALTRICS_ROW = re.compile(r"(.+)_\d+")
# Timers, the order of display, and what was typed beside 'Other'.
_QUALTRICS_EXTRA = re.compile(r".*_(First Click|Last Click|Page Submit|Click Count|TEXT|DO(_.*)?)")
_SURVEYMONKEY_PLACEHOLDERS = ("Response", "Open-Ended Response")
_ROWS_SEEN = 50


@dataclass(frozen=True)
class Header:
    """Each column's name, and what stands over it: a merged cell or a grid question. `rows` is its height."""

    names: list[str]
    groups: list[str]
    rows: int
    reason: str
    has_row_above: bool = False


def read_header(grid: Grid, above: list[str], rows: int | None) -> Header:
    """The header at the top of a compact grid. `above` is the row right over that, and `rows` its height, if known."""
    lines = [grid.cells[row].texts() if row < len(grid.rows) else [""] for row in range(max(rows or 0, 3))]
    first, second = lines[:2]
    has_json = bool(_QUALTRICS_JSON.match(lines[2][0]))
    # Under the id of its first column, Qualtrics has a text in the survey's language where a date or a code would be.
    has_texts = first[0] in ("StartDate", "ResponseID", "V1") and second[0].replace(" ", "").isalpha()
    if rows != 1 and (has_json or (has_texts and any(map(_QUALTRICS_ROW.fullmatch, first)))):
        return Header(*_qualtrics(first, second), rows or 2 + has_json, say("the header rows of Qualtrics"))
    if rows is None and len(grid.rows) > 2 and _continues_header(grid, second):
        rows = 2
    merged = say("headings, with merged cells over them")
    if rows and rows > 1:
        return Header(*_two_rows(lines[rows - 2], lines[rows - 1]), rows, merged)
    if any(above[1:]):
        return Header(*_two_rows(above, first), 1, merged, has_row_above=True)
    return Header(first, [""] * len(first), 1, say("the first row is unlike those under it"))


def _qualtrics(ids: list[str], texts: list[str]) -> tuple[list[str], list[str]]:
    """A question goes by its text, and any other column by its id. A grid's rows are 'Question - row'."""
    names, groups = list(ids), [""] * len(ids)
    questions: dict[str, list[int]] = {}
    for at, name in enumerate(ids):
        row = _QUALTRICS_ROW.fullmatch(name)
        if (_QUALTRICS_QUESTION.match(name) or (row and "-" in texts[at])) and not _QUALTRICS_EXTRA.fullmatch(name):
            questions.setdefault(row[1] if row else name, []).append(at)
    for name, places in questions.items():
        is_old = len(places) > 1 and not all(" - " in texts[at] for at in places)
        dash = "-" if is_old else " - "
        rows_parts = [texts[at].removesuffix(" - Selected Choice").split(dash) for at in places]
        # A question may hold a dash itself, so it is all that its rows share. A loop puts its subject first.
        shared = takewhile(lambda alike: len(set(alike)) == 1, zip(*(parts[:-1] for parts in rows_parts), strict=False))
        cut = len(list(shared)[: 1 if len(places) == 1 or _QUALTRICS_LOOP.match(name) else None])
        for at, parts in zip(places, rows_parts, strict=True):
            groups[at], names[at] = dash.join(parts[:cut]), dash.join(parts[cut:])
    return names, groups


def _continues_header(grid: Grid, texts: list[str]) -> bool:
    """Whether the second row holds sub-headings: words with no label before them, some under no heading."""
    head, row, body = grid.cells[0], grid.cells[1], grid.cells.kinds[2 : 2 + _ROWS_SEEN]
    if head.count(NUMBER) > head.count(TEXT) or row.count(DATE):
        return False
    if row.count(NUMBER) and not _numbers_sub_headings(head, row):
        return False
    has_no_label = row.kinds[0] == EMPTY and (body[:, 0] != EMPTY).all()
    fills_gaps = ((head.kinds == EMPTY) & (row.kinds != EMPTY)).any()
    repeats = any(one == other != "" for one, other in pairwise(head.texts())) and len(set(texts)) > 2
    return bool(has_no_label and (fills_gaps or repeats or np.isin(texts, _SURVEYMONKEY_PLACEHOLDERS).any()))


def _numbers_sub_headings(head: Cells, row: Cells) -> bool:
    """Whether a row counts 1, 2, 3 under each of two or more merged cells."""
    starts = np.flatnonzero(head.kinds[1:] != EMPTY)
    runs = np.split(row.numbers[1:], starts)[1:]
    return len(runs) > 1 and all(len(run) > 1 and (run == np.arange(len(run)) + 1).all() for run in runs)


def _two_rows(upper: list[str], lower: list[str]) -> tuple[list[str], list[str]]:
    """A merged cell has its text only above its first column."""
    groups = [upper[at] for at in accumulate((at if text else 0 for at, text in enumerate(upper)), max)]
    lower = ["" if name in _SURVEYMONKEY_PLACEHOLDERS else name for name in lower]
    return (
        [name or over for name, over in zip(lower, upper, strict=True)],
        [group if name and name != group else "" for name, group in zip(lower, groups, strict=True)],
    )
