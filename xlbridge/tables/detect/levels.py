"""Attributes with their levels: a column an attribute, or each attribute's name beside its levels."""

from xlbridge.core.errors import Question
from xlbridge.core.messages import Setting, say
from xlbridge.core.text import quoted
from xlbridge.tables import column_types as types
from xlbridge.tables.column import Column
from xlbridge.tables.detect import words
from xlbridge.tables.detect.columns import NOTHING, REMARKS, typed
from xlbridge.tables.names import stem
from xlbridge.tables.reading import DATA, OUTSIDE, Entry
from xlbridge.tables.schema import Clues, Schema
from xlbridge.tables.table import Table

_MOST_ROWS = 30


def fits(table: Table, schema: Schema, clues: Clues) -> bool:
    """No level comes twice in its column, as a value does in ratings or in a table of samples."""
    if len(table.columns) < 2 or len(table.rows) < 2:
        return False
    return _is_by_rows(table) or (len(table.rows) <= _MOST_ROWS and not any(map(_repeats, table.columns)))


def assign(table: Table, schema: Schema, clues: Clues) -> Table:
    _check_foot(table)
    table = typed(table)
    table = table.ignoring((each for each in table.free if table.types[each.position] == types.EMPTY), NOTHING)
    table = table.ignoring((each for each in table.free if words.hint(each.name) == "remark"), REMARKS)
    headed = say("its header says so")
    if not table.find("adjective"):
        table = table.assign([each for each in table.free if _hint(each) == "adjective"], "adjective", headed)
    if not table.find("attribute") and _is_by_rows(table):
        table = table.assign(table.columns[:1], "attribute", headed)
    if table.find("attribute"):
        layout = Entry("a row an attribute", say("one column names the attributes"))
    else:
        layout = Entry("a column an attribute", say("no column names the attributes"))
        table = table.ignoring(filter(_numbers_the_levels, table.columns[:1]), say("the levels' numbers"))
    return table.stating(layout=layout).assign(table.free, DATA, say("it lists levels"))


def _hint(column: Column) -> str | None:
    """'Level 2' is a level's header too."""
    return words.meaning("levels", column.name) or words.meaning("levels", stem(column.name) or "")


def _repeats(column: Column) -> bool:
    texts = [text for text in column.cells.texts() if any(map(str.isalnum, text))]
    return len(set(texts)) < len(texts)


def _is_by_rows(table: Table) -> bool:
    """Such as 'Attribute, Level 1, Level 2', or 'Attribute, Level' with a row for each level."""
    first, *others = table.columns
    others = [each for each in others if words.hint(each.name) != "remark" and _hint(each) != "adjective"]
    are_levels = all(_hint(each) == "level" or not each.name or each.name.isdigit() for each in others)
    is_corner = _hint(first) == "attribute" or (not first.name and first.is_text)
    return bool(others) and is_corner and are_levels


def _numbers_the_levels(column: Column) -> bool:
    """A first column such as 'Level' over 1, 2, 3, or no header over 'Level 1', 'Level 2'."""
    texts = column.cells.texts()
    if all(words.meaning("levels", stem(text) or "") == "level" for text in texts):
        return not column.name or _hint(column) is not None
    is_headed_so = not column.name or _hint(column) == "level" or words.hint(column.name) == "label"
    return is_headed_so and texts == [str(number) for number in range(1, len(texts) + 1)]


def _check_foot(table: Table) -> None:
    """The last level of the longest list stands alone in its row, just as a footnote would."""
    below = int(table.rows[-1]) + 2 if len(table.rows) else 0
    for row in table.left_out:
        if row.row == below and row.reason == OUTSIDE and not row.label.startswith(("*", "※")):
            raise table.origin.error(
                say("row {row}, {value}, may be a level or a note", row=row.row, value=quoted(row.label)),
                say("give {setting} if it is a level", setting=Setting("keep_rows", str(row.row))),
                say("put an empty row above it if it is not"),
                kind=Question,
            )
