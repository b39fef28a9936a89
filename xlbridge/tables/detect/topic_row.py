"""A gradebook's row headed 'Topic', which says what each question tests."""

from dataclasses import replace

from xlbridge.core.messages import say
from xlbridge.tables.cells import NUMBER, TEXT
from xlbridge.tables.detect import key_row, rows
from xlbridge.tables.detect.classroom_headers import role_hint
from xlbridge.tables.reading import Entry
from xlbridge.tables.table import Table


def without_row(table: Table) -> Table:
    """The table with each column's `topic`, from such a row among the students or over the header."""
    table = _under_the_header(table)
    for at in rows.edges(table):
        if table.rows[at] not in table.kept and role_hint(table.row_label(at)) == "kc":
            cells = [column.cells[at : at + 1] for column in table.columns]
            if sum(each.count(TEXT) for each in cells) > max(sum(each.count(NUMBER) for each in cells), 2):
                named = _with_topics(table, [each.texts()[0] for each in cells])
                return named.leaving_out([at], say("the row of topics"))
    if role_hint(table.columns[0].group) == "kc":
        return _with_topics(table, [column.group for column in table.columns])
    return table


def _under_the_header(table: Table) -> Table:
    """Where the topics were taken for the header, the row that heads the students' names is the true one."""
    if role_hint(table.columns[0].name) != "kc" or role_hint(table.row_label(0)) not in ("student", "name"):
        return table
    return key_row.headed_by_second_row(table.without_header(Entry((), "")), say("it stands under the topics"))


def _with_topics(table: Table, topics: list[str]) -> Table:
    return table.replacing(replace(column, topic=text) for column, text in zip(table.columns, topics, strict=True))
