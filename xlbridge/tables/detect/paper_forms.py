"""Ratings as on a paper form: a row has one adjective before its ratings, and the opposite after them or beside it."""

from dataclasses import replace

from xlbridge.core.arrays import text_column
from xlbridge.core.messages import say
from xlbridge.core.numerals import narrow
from xlbridge.tables.cells import Cells
from xlbridge.tables.column import Column
from xlbridge.tables.detect import keys, pairs, words
from xlbridge.tables.names import fold
from xlbridge.tables.reading import DATA
from xlbridge.tables.scale import Scale
from xlbridge.tables.table import Table

_LONGEST_ADJECTIVE = 24


def with_both_words(table: Table, scale: Scale) -> Table:
    """The table with each pair in one column, written with its low end first where the headers say which that is."""
    wordy = list(filter(keys.is_wordy, table.with_role(None, "adjective", "opposite")))
    numbers = [column.position for column in table.with_role(None, DATA) if not column.is_text]
    rated = [position for position in numbers if wordy and position > wordy[0].position]
    headed = [column for column in wordy[1:] if _end(column, scale)]
    right = table.find("opposite") or next(reversed(headed), table.columns[-1])
    before = [column for column in wordy if rated and column.position < min(rated[0], right.position)]
    left = table.find("adjective") or next(reversed(before), None)
    if table.role(right) == "opposite" and (not left or right not in wordy):
        raise table.no_role("adjective", say("the words to which {title} holds the opposites", title=right.title))
    if (
        not left
        or right is left
        or right not in wordy
        or not (table.is_given(right) or _are_opposite(left, right, scale))
    ):
        return table
    low, high = (right, left) if (_end(left, scale), _end(right, scale)) == ("right", "left") else (left, right)
    both = Cells.of(text_column(list(map(pairs.joined, low.cells.texts(), high.cells.texts()))))
    reason = say("the two words of a pair stand in columns of their own")
    return table.replacing([replace(left, cells=both)]).assign([right], "opposite", reason)


def _end(column: Column, scale: Scale) -> str | None:
    """'left' for a header such as Low or 1, 'right' for High or 5, or else 'opposite' if it says that."""
    number = narrow(column.name).rstrip("点점")
    found = {str(scale.low): "left", str(scale.high): "right"}.get(number) or words.meaning("ends", column.name)
    return found if found in ("left", "right", "opposite") else None


def _are_opposite(left: Column, right: Column, scale: Scale) -> bool:
    is_headed_so = {_end(left, scale), _end(right, scale)} == {"left", "right"} or _end(right, scale) == "opposite"
    is_unheaded = not right.name or fold(right.name) == fold(left.name) or words.hint(right.name) == "adjective"
    is_full = bool(right.cells.kinds.all()) and 1 / 2 < right.distinct / left.distinct < 2
    is_short = max(map(len, right.cells.texts())) <= _LONGEST_ADJECTIVE
    return is_full and is_short and words.hint(left.name) not in ("sample", "rater") and (is_headed_so or is_unheaded)
