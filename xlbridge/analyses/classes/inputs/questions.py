"""Which of a survey's questions hold the ratings, and which grids they form where the tool does not say."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from xlbridge.analyses.classes.inputs.panel import is_rating
from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.tables.cells import NUMBER, TEXT
from xlbridge.tables.table import Column, Table

# The columns that Google Forms and Microsoft Forms add to a quiz.
_MARKS = re.compile(r"(Points|Feedback) - .*|.*\[(Score|Feedback)\]|Total (points|score)|Quiz feedback", re.DOTALL)
_OUT_OF = re.compile(r"[\d.,]+ / [\d.,]+")
_COMMENT = re.compile(r"other|comment|その他|기타", re.IGNORECASE)
# Microsoft Forms writes 'Question.Row'. The other two are how people title single questions.
_DOTTED = re.compile(r"(.{6,})\.(?=[^\s\d.])(.+)", re.DOTALL)
_TITLED = re.compile(r"(.+?)(?:: |：)(.+)", re.DOTALL), re.compile(r"(.+?) - (.+)", re.DOTALL)


def rating_questions(table: Table, scale: Scale) -> list[Column]:
    """An export's columns of ratings: those of its grids if it has any, and not its other questions."""
    questions = [column for column in table.columns if column.group or not (table.role(column) or is_marks(column))]
    sizes = Counter(column.group for column in questions if column.group)
    grids = [[column for column in questions if column.group == group] for group in sizes if sizes[group] > 1]
    if not grids:
        return _without_asides([column for column in questions if _is_rated(column, scale)])
    rated = [grid for grid in grids if any(_is_rated(column, scale) for column in grid)]
    chosen = {column for grid in [grid for grid in rated if not _is_ticked(grid)] or rated for column in grid}
    return [column for column in questions if column in chosen and not _is_comment(column)]


def is_marks(column: Column) -> bool:
    return bool(_MARKS.fullmatch(column.name) or _OUT_OF.fullmatch("".join(column.cells[:1].texts())))


def _is_rated(column: Column, scale: Scale) -> bool:
    return bool(is_rating(column.cells.numbers, scale.widened()).sum() * 2 > column.cells.count(NUMBER, TEXT))


def _is_comment(column: Column) -> bool:
    return bool(_COMMENT.match(column.name)) and not column.cells.count(NUMBER)


def _is_ticked(grid: list[Column]) -> bool:
    """Tick boxes come as a column each, which is empty or holds 1 or the box's number."""
    numbers = np.column_stack([column.cells.numbers for column in grid])
    is_empty = np.isnan(numbers)
    return bool(is_empty.any()) and any((is_empty | (numbers == tick)).all() for tick in (1, np.arange(len(grid)) + 1))


def _without_asides(rated: list[Column]) -> list[Column]:
    """Among the names of samples, a question such as 'Which year are you in?' is none."""
    named = [column for column in rated if not column.name.endswith(("?", "？"))]
    return named if len(named) * 2 > len(rated) else rated


def in_grids(ratings: list[Column]) -> list[Column]:
    """The columns, each under its question, where only the pattern of their headers shows that."""
    names = [column.name for column in ratings]
    groups = {column.group for column in ratings}
    pairs = (_repeated(names) if len(groups) == 1 else None) or (_split(names) if groups == {""} else None)
    if not pairs:
        return ratings
    return [replace(column, group=group, name=name) for column, (group, name) in zip(ratings, pairs, strict=True)]


def _repeated(names: list[str]) -> list[tuple[str, str]] | None:
    """The same questions asked in each section, which then goes by its number. Microsoft Forms numbers the repeats."""
    for size in (size for size in range(2, len(names)) if len(names) % size == 0):
        first = names[:size]
        again = (re.fullmatch(rf"{re.escape(first[at % size])}\s*\d*", name) for at, name in enumerate(names))
        if len(set(first)) == size and all(again):
            return [(str(at // size + 1), first[at % size]) for at in range(len(names))]
    return None


def _split(names: list[str]) -> list[tuple[str, str]] | None:
    """Headers of two parts, in which each first part comes with each second."""
    for pattern in (_DOTTED, *_TITLED):
        pairs = [(parts[1].strip(), parts[2].strip()) for parts in map(pattern.fullmatch, names) if parts]
        questions, rows = (len({pair[at] for pair in pairs}) for at in (0, 1))
        if len(set(pairs)) == questions * rows == len(names) and rows > 1 and (questions > 1 or pattern is _DOTTED):
            return pairs
    return None
