"""A table of right answers: a row an item, a column an item, or the answers alone in the test's order."""

from xlbridge.core.messages import say
from xlbridge.tables import choices
from xlbridge.tables.column import Column
from xlbridge.tables.detect import words
from xlbridge.tables.detect.classroom_headers import role_hint
from xlbridge.tables.detect.columns import typed
from xlbridge.tables.reading import DATA, Entry
from xlbridge.tables.schema import Clues, Schema
from xlbridge.tables.table import Table

_NO_HEADER = Entry((), say("the first row is like those under it"))


def names_a_key(text: str) -> bool:
    return words.meaning("answer_key", text) is not None


def assign(table: Table, schema: Schema, clues: Clues) -> Table:
    headed = table.with_role("key") or [column for column in table.free if names_a_key(column.name)]
    is_header_given = table.header is not None and table.facts.get("header_rows", _NO_HEADER).given
    if headed and len(table.rows):
        return _down(table, headed[0])
    whole = table if is_header_given else table.without_header(_NO_HEADER)
    if len(whole.rows) == 1:
        return _across(whole)
    is_pairs = len(whole.columns) == 2 and all(map(choices.letters, whole.columns[1].cells.texts()))
    if len(whole.rows) == 2 and table.header is not None and not is_pairs:
        return _across(table)
    if len(whole.columns) > 2:
        raise table.no_role("key", say("the right answers"))
    first = table.columns[0].name
    has_header = role_hint(first) == "item" or not (first[-1:].isdigit() or choices.letters(table.columns[-1].name))
    table = table if has_header or (not table.origin.file and table.header is None) else whole
    return _down(table, table.columns[-1])


def _down(table: Table, key: Column) -> Table:
    table = typed(table).assign([key], "key", say("it holds the right answers"))
    items = [column for column in table.free if role_hint(column.name) == "item"] or table.free
    if not table.find("item"):
        table = table.assign(items[:1], "item", say("it names the items"))
    return table.ignoring(table.free, say("no part of the key"))


def _across(table: Table) -> Table:
    labels = [column for column in table.free[:1] if names_a_key(column.cells.texts()[0])]
    table = typed(table).ignoring(labels, say("the name of the key's row"))
    return table.assign(table.free, DATA, say("it holds a right answer"))
